# shellcheck shell=sh
# A fat tree of three levels is the same by every way of scanning it, and is the fabric that was served.
scan_four_ways 0 fattree:8:3 'rate pod02-leaf01:5 1xEDR; unplug pod05-spine02:6'
adapter save mlx5_0 truth.snap
same_fabric routes.snap truth.snap
equal "$(count_lines routes.snap.records '^Switch')" 80
equal "$(count_lines routes.snap.records '^Ca')" 128
equal "$(count_lines routes.snap.records '1xEDR')" 2

# No scan sends a Set.
lacks mlx5_0.sent 'method=0x02'
