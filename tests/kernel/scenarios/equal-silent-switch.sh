# shellcheck shell=sh
# With a switch that neither answers nor forwards, every way of scanning finds all the rest.
scan_four_ways 3 fattree:4:3 'dead pod01-spine00'
equal "$(count_lines routes.snap.records '^Switch')" 19
equal "$(count_lines routes.snap.records '^Ca')" 16
lacks routes.snap.records pod01-spine00
