# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# Source this at the end of ~/.bashrc or ~/.zshrc to put this perf, its manual and its completion before any other.

perf_prefix=@PREFIX@

case $PATH: in
"$perf_prefix/bin":*) ;;
*) PATH=$perf_prefix/bin:$PATH ;;
esac

# Without MANPATH, man follows PATH.
case ${MANPATH-}: in
: | "$perf_prefix/share/man":*) ;;
*) MANPATH=$perf_prefix/share/man:$MANPATH ;;
esac

case $-,${BASH_VERSION:+bash}${ZSH_VERSION:+zsh} in
*i*,bash)
	# It builds on bash-completion.
	if [ -n "${BASH_COMPLETION_VERSINFO-}" ]; then
		# shellcheck source=/dev/null
		. "$perf_prefix/share/bash-completion/completions/perf"
	fi
	;;
*i*,zsh)
	# compinit finds the function if it runs later. If it has run, another _perf may be loaded already.
	FPATH=$perf_prefix/share/zsh/site-functions:$FPATH
	if command -v compdef >/dev/null; then
		unset -f _perf 2>/dev/null
		autoload -Uz _perf
		compdef _perf perf perf-fast
	fi
	;;
esac

unset perf_prefix
