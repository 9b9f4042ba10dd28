# shellcheck shell=sh
# No command sends anything but queries, except that watch --traps subscribes and leaves.
adapter add mlx5_0 fattree:4:2 --fault 'errors leaf01:3 SymbolErrorCounter 77; rate leaf01:4 1xSDR; standby node00004'
queries='method=0x(01|12|14) ' # Get, GetTable and GetMulti

# Any exit status will do, as long as the command has reached the fabric.
only_asks() { # COMMAND...
	before=$(wc -l <mlx5_0.sent)
	echo "$*" | tee -a tried
	"$@" >out 2>err || [ $? -ne 2 ] || fail "$(cat err)"
	[ "$(wc -l <mlx5_0.sent)" -gt "$before" ] || fail "it has sent nothing"
	! grep -Ev "$queries" mlx5_0.sent || fail "it has sent more than queries"
}

only_asks netdisc discover --with tables,firmware,counters -o fabric.snap
only_asks netdisc discover --via sa
only_asks netdisc diff fabric.snap
netdisc show fabric.snap --format csv >plan.csv
only_asks netdisc verify plan.csv
only_asks netdisc nodes --firmware
only_asks netdisc links
only_asks netdisc counters --interval 10ms
only_asks netdisc check --routing --counters --interval 10ms
only_asks netdisc report --routing --counters --interval 10ms --since fabric.snap --plan plan.csv -o report.html
only_asks netdisc trace node00000 node00007 --counters
only_asks netdisc route node00000 node00007
only_asks netdisc tables
only_asks netdisc path node00000 node00007
only_asks netdisc query PortCounters leaf01 port=3
only_asks netdisc query InformInfoRecord
only_asks netdisc query 0x12 leaf01 class=perf port=3
only_asks netdisc doctor
only_asks netdisc watch --store routes.db --counters --interval 10ms --count 2
only_asks netdisc watch --store sa.db --via sa --count 1
only_asks netdisc-ibnetdiscover

for command in $(netdisc --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'); do
	! netdisc "$command" --help | grep -q -- --device || contains tried "^netdisc $command( |\$)"
done

expect 0 netdisc watch --store routes.db --traps --count 1
await mlx5_0.sent 'method=0x02' 2
grep -Ev "$queries" mlx5_0.sent | cut -d ' ' -f 3-5 >others
equal "$(cat others)" 'class=0x03 method=0x02 attribute=0x0003
class=0x03 method=0x02 attribute=0x0003'
expect 1 netdisc query InformInfoRecord TrapNumber=65535
