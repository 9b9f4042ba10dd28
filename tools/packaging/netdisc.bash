# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# Completion for netdisc and netdisc-ibnetdiscover. Commands and flags come from --help, so they cannot go stale.

_netdisc_offer() { # TYPED WORDS
	mapfile -t COMPREPLY < <(compgen -W "$2" -- "$1")
}

_netdisc_commands() { # PROGRAM
	"$1" --help 2>/dev/null | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'
}

_netdisc_flags() { # HELP
	sed -nE 's/^  (-[a-zA-Z]), (--[-_a-zA-Z]+).*/\1 \2/p; s/^      (--[-_a-zA-Z]+).*/\1/p' <<<"$1"
}

# What the help calls a flag's value, such as FILE. Nothing for a flag that takes none.
_netdisc_value_name() { # HELP FLAG
	local letter long value
	while read -r letter long value; do
		[[ $2 == "$letter" || $2 == "$long" ]] && echo "$value"
	done < <(sed -nE 's/^      --/  -?, --/; s/^  (-.), (--[-_a-zA-Z]+) ([^ ]+).*/\1 \2 \3/p' <<<"$1")
}

_netdisc_formats() { # HELP
	grep -e '^      --format ' <<<"$1" | grep -owE 'text|ports|json|snapshot|cache|dot-problems|dot|csv|slurm-yaml|slurm|kubernetes'
}

# A command lists its choices when it refuses a value, which it does before it opens anything.
_netdisc_choices() { # PROGRAM COMMAND FLAG
	local required=()
	case $2 in
	diff) required=(/dev/null /dev/null) ;;
	verify) required=(/dev/null) ;;
	report) required=(-o -) ;;
	esac
	"$1" "$2" "$3" '?' "${required[@]}" 2>&1 </dev/null | sed -n 's/,//g; s/.*he choices are //p'
}

# Completes the last word of a list with commas. The words before it stay in front of each offer.
_netdisc_offer_in_list() { # TYPED WORDS
	mapfile -t COMPREPLY < <(compgen -P "${1%"${1##*,}"}" -W "$2" -- "${1##*,}")
}

_netdisc_devices() {
	local device
	for device in /sys/class/infiniband/*; do
		[[ -e $device ]] && echo "${device##*/}"
	done
}

_netdisc() { # PROGRAM
	local program=${1/#\~/$HOME} typed=${COMP_WORDS[COMP_CWORD]} flag=${COMP_WORDS[COMP_CWORD - 1]} help
	COMPREPLY=()

	# The shell splits --flag=value into three words.
	if [[ $typed == = ]]; then
		typed=
	elif [[ $flag == = ]]; then
		flag=${COMP_WORDS[COMP_CWORD - 2]}
	fi

	if [[ $program == *ibnetdiscover ]]; then
		help=$("$program" --help 2>&1)
	elif ((COMP_CWORD > 1)) && [[ ${COMP_WORDS[1]} != help ]]; then
		help=$("$program" help "${COMP_WORDS[1]}" 2>/dev/null)
	elif [[ $typed == -* ]]; then
		help=$("$program" --help 2>/dev/null)
	else
		_netdisc_offer "$typed" "$(_netdisc_commands "$program")"
		return
	fi

	local value
	value=$(_netdisc_value_name "$help" "$flag")
	if [[ $flag == --format ]]; then
		_netdisc_offer "$typed" "$(_netdisc_formats "$help")"
	elif [[ $flag == --via ]]; then
		_netdisc_offer "$typed" "dr sa"
	elif [[ $value == KIND,... || $value == WHAT,... ]]; then
		_netdisc_offer_in_list "$typed" "$(_netdisc_choices "$program" "${COMP_WORDS[1]}" "$flag")"
	elif [[ $value == COUNTER ]]; then
		_netdisc_offer "$typed" "$(_netdisc_choices "$program" "${COMP_WORDS[1]}" "$flag")"
	elif [[ $value == DEVICE ]]; then
		_netdisc_offer "$typed" "$(_netdisc_devices)"
	elif [[ -z $value && $typed == -* ]]; then
		_netdisc_offer "$typed" "$(_netdisc_flags "$help")"
	elif [[ -z $value || $value =~ ^(FILE.*|FABRIC|EARLIER|OLD|PLAN)$ ]]; then
		compopt -o filenames 2>/dev/null
		mapfile -t COMPREPLY < <(compgen -f -- "$typed")
	fi
}

complete -F _netdisc netdisc netdisc-ibnetdiscover
