# shellcheck shell=sh
# An XDR adapter gives each of its planes, all of them at once, and counters.
adapter add mlx5_0 fattree:4:2 --planes 4 --fault 'errors leaf01:3 SymbolErrorCounter 77'
adapter change mlx5_0:3 'unplug leaf02:4'

for plane in 1 2 3 4; do
	expect 0 netdisc discover -C mlx5_0 -P $plane -o plane$plane.snap
	contains err "plane $plane"
	adapter save mlx5_0:$plane truth$plane.snap
	same_fabric truth$plane.snap plane$plane.snap
done

expect 0 netdisc discover --all-ports -o all.snap
same_fabric truth1.snap all.snap
for plane in 2 3 4; do
	same_fabric truth$plane.snap all-$plane.snap
done
equal "$(count_lines all.snap.records 1xXDR)" 32
equal "$(count_lines all-3.snap.records 1xXDR)" 30

expect 0 netdisc check --counters --interval 0.1 --format json
equal "$(jq '.counters | length' out)" 32
equal "$(jq -c '[.counters[] | select(.SymbolErrorCounter == 77) | .at.name, .at.port]' out)" '["leaf01",3]'
contains mlx5_0.sent '^device=mlx5_0 .*class=0x04'
