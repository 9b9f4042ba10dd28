# shellcheck shell=sh
# A virtual function that udev has renamed gives paths, tables and counters. Only the kernel knows that it needs a GRH.
adapter add ibp59s0f0v0 fattree:8:2 --virtual \
	--fault 'manager leaf02; path-sl leaf01 3; errors leaf01:5 SymbolErrorCounter 77'

expect 0 netdisc path node00017 --format json
equal "$(jq -r '.paths[0].dgid' out)" fe80::2:c903:10:45

expect 0 netdisc query NodeRecord --format json
equal "$(jq '.records | length' out)" 44
expect 0 netdisc discover --via sa -o sa.snap
adapter save ibp59s0f0v0 truth.snap
same_fabric truth.snap sa.snap

expect 0 netdisc query PortCounters leaf01 port=5 --format json
equal "$(jq '.records[0].symbol_error_counter' out)" 77
expect 0 netdisc check --via sa --counters --interval 0.1 --format json
equal "$(jq '.counters | length' out)" 128
equal "$(jq -c '[.counters[] | select(.SymbolErrorCounter == 77) | .at.name, .at.port]' out)" '["leaf01",5]'
contains ibp59s0f0v0.sent 'class=0x04 .* sl=3 grh=fe80::2:c902:10:a '

expect 2 netdisc discover
contains err '--via sa'
