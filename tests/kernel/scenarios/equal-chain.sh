# shellcheck shell=sh
# The far host of a chain of 62 switches is 63 hops away, which is the longest route that the kernel sends.
scan_four_ways 0 chain:62
equal "$(count_lines routes.snap.records '^Switch')" 62
equal "$(count_lines routes.snap.records '^Ca')" 2
contains routes.sent 'hops=63$'
