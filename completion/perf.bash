# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Completion of perf for bash, with bash-completion. 'perf --complete' knows what fits; this only hands it on.

_perf() {
	local cur words cword typed request position offer i
	local program=$1 replaced=$2

	_get_comp_words_by_ref -n :=@ cur words cword
	typed=("${words[@]:1:cword-1}" "$cur")
	typed=("${typed[@]//[\"\'\\]/}")
	[[ $program != \~/* ]] || program=$HOME${program:1}

	# Readline replaces only what follows the last : or =.
	local kept=${typed[-1]%"${replaced//\\/}"} offers=()
	{
		read -r request position
		while IFS=$'\t' read -r offer _; do
			offers+=("${offer#"$kept"}")
		done
	} < <("$program" --complete "${typed[@]}" 2>/dev/null)

	COMPREPLY=()
	case $request in
	files | directories)
		local before=${cur:0:position}

		cur=${cur:position}
		if [[ $request == files ]]; then _filedir; else _filedir -d; fi
		[[ $before == *= ]] || COMPREPLY=("${COMPREPLY[@]/#/$before}")
		;;
	users)
		mapfile -t COMPREPLY < <(compgen -u -- "${cur:position}")
		;;
	command)
		# COMP_WORDS is split at : and = too, so the workload's first word is found by the text before it.
		local before

		printf -v before %s "${words[@]:0:position+1}"
		for ((i = 0; i < COMP_CWORD && ${#before}; i++)); do
			before=${before:${#COMP_WORDS[i]}}
		done
		_command_offset "$i"
		;;
	esac
	COMPREPLY+=("${offers[@]}")
} && complete -F _perf perf perf-fast
