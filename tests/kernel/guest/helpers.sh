# shellcheck shell=sh
# What every scenario can call. A scenario runs in an empty folder under `sh -eu`, so any failing command ends it.

fail() { # MESSAGE
	echo "failed: $*" >&2
	exit 1
}

# Runs a command with its output in the files `out` and `err`, and checks its exit status.
expect() { # STATUS COMMAND...
	wanted=$1 status=0
	shift
	echo "\$ $*"
	"$@" >out 2>err || status=$?
	[ $status -eq "$wanted" ] && return
	tail -n 30 out err
	fail "the exit status is $status, not $wanted"
}

contains() { # FILE REGEX
	grep -Eq -- "$2" "$1" && return
	head -n 40 "$1"
	fail "$1 lacks /$2/"
}

lacks() { # FILE REGEX
	[ -e "$1" ] || fail "there is no file $1"
	! grep -E -m 10 -- "$2" "$1" || fail "$1 contains /$2/"
}

equal() { # ACTUAL EXPECTED
	[ "$1" = "$2" ] || fail "got '$1', not '$2'"
}

count_lines() { # FILE REGEX
	grep -Ec -- "$2" "$1" || :
}

# Waits until a file that another process writes has COUNT matching lines, by default one.
await() { # FILE REGEX [COUNT]
	deadline=$(($(date +%s) + 90))
	until [ -e "$1" ] && [ "$(count_lines "$1" "$2")" -ge "${3:-1}" ]; do
		[ "$(date +%s)" -lt $deadline ] || { tail -n 40 "$1"; fail "$1 still lacks /$2/ ${3:-1} times"; }
		sleep 0.2
	done
}

# Runs a command as `expect 0` does, and prints how often the drivers were asked for a port, a GID or a P_Key.
count_queries() { # COMMAND...
	echo 0 >/sys/module/ibpipe/parameters/queries
	expect 0 "$@" >&2
	cat /sys/module/ibpipe/parameters/queries
}

as_nobody() { # COMMAND...
	/bin/setpriv --reuid 65534 --regid 65534 --clear-groups "$@"
}

# Checks that fabric files, in any formats, have the same nodes, cables, LIDs and rates as the first.
same_fabric() { # FILE FILE...
	for file; do
		netdisc show "$file" >shown 2>/dev/null || [ $? -eq 3 ] || fail "cannot read $file"
		grep -v '^#' shown >"$file.records"
		contains "$file.records" '^Switch'
		diff "$1.records" "$file.records" || fail "$file differs from $1"
	done
}

# Scans by directed routes, by the SA, with ibnetdiscover and with no kernel, and checks that all four agree.
scan_four_ways() { # STATUS SHAPE [CHANGES]
	adapter add mlx5_0 "$2" --fault "${3:-}"
	expect "$1" netdisc discover -o routes.snap
	cp mlx5_0.sent routes.sent
	expect "$1" netdisc discover --via sa -o sa.snap
	expect "$1" netdisc discover --sim "$2" --fault "${3:-}" -o simulator.snap
	expect 0 ibnetdiscover
	mv out stock.topo
	same_fabric routes.snap sa.snap simulator.snap stock.topo
}

# Starts `netdisc watch` with its events in the file `events`, and returns after its first sweep.
start_watch() { # [OPTION...]
	netdisc watch --store fabric.db --interval 0.5 --format json "$@" >events 2>watch.err &
	watch=$!
	await watch.err '^netdisc: recorded'
}

# Ends `netdisc watch`, and checks that it was still running and that its events were of these kinds, in this order.
stop_watch() { # KIND...
	kill "$watch"
	wait "$watch" || fail "watch ended with status $?"
	cat events
	equal "$(jq -r .kind events | xargs)" "$*"
}
