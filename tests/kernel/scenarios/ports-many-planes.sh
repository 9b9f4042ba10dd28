# shellcheck shell=sh
# The dearest host to choose a port on: 12 XDR adapters are 60 ports, and a limited member reads all its P_Keys.
for i in $(seq 0 11); do
	adapter add "mlx5_$i" fattree:8:2 --planes 4 --smi "smi$i" --node "node$(printf %05d "$i")"
done
adapter p-keys mlx5_0 '0x8001 0x7fff'

smp_queries=$(count_queries netdisc query NodeInfo 0)
sa_queries=$(count_queries netdisc path 5)
echo "driver queries: $smp_queries for an SMP, $sa_queries for a path"
[ "$smp_queries" -le 500 ] || fail "an SMP took $smp_queries queries"
[ "$sa_queries" -le 500 ] || fail "a path took $sa_queries queries"
