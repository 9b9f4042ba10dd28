# shellcheck shell=sh
# On a real adapter each query of the driver is a firmware command, so opening one port of twelve must need few.
for number in $(seq 0 11); do
	adapter add "mlx5_$number" fattree:8:2 --node "$(printf node%05d "$number")"
done

# These commands open the default port, one for SMPs and one for the SA. All their queries count.
for command in 'query NodeDescription' 'path node00017' discover; do
	# shellcheck disable=SC2086
	queries=$(count_queries netdisc $command)
	echo "$queries driver queries"
	[ "$queries" -gt 0 ] || fail "the driver's queries are not counted"
	[ "$queries" -le 500 ] || fail "netdisc $command made $queries driver queries"
done
contains out 'Initiated from node 0002c90300100000'
