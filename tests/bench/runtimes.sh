# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Python, Java and Node under --call-graph auto: how near the shares are to the program's own clock, and what
# reading the runtime costs. The first release records the same stacks without it. py-spy is used if it is on PATH.

ROW='  %-28s %8s %-18s %-18s\n'
programs=$BENCH_DIR/../programs

# accuracy_row TARGET PREFIX COMMAND...: the command prints the names of its functions, less PREFIX, and their shares.
accuracy_row() {
	local samples error named

	with_home "$WORK/home" "$PERF" record -q --call-graph auto -o runtime.data -- "${@:3}" shares \
		"$(calculate %f "4 * $BENCH_SCALE")" >own || die "$3 could not be recorded."
	read -r samples error named < <(with_home "$WORK/home" "$PERF" script -q --no-inline -F tid,ip,sym -i runtime.data |
		awk -v prefix="$2" 'NR == FNR { own[$1] = $2; next }
			{ all[$1]++; named[$1] += /\n[\t ]*10000[0-9a-f]+ [^[]/ }
			{ for (name in own) if (index($0 "\n", " " prefix name "\n")) { count[name]++; total++; tid = $1 } }
			END { for (name in own) { off = 100 * count[name] / total - own[name]; if (off * off > worst * worst) worst = off }
			      printf "%d %.1f %.1f\n", all[tid], worst < 0 ? -worst : worst, 100 * named[tid] / all[tid] }' own RS= -)
	# shellcheck disable=SC2059
	printf "$ROW" "$("$3" --version | awk 'NR == 1 { print $1, $2 }')" "$samples" "$error ($(verdict "$error" '<=' "$1"))" \
		"$named% ($(verdict "$named" '>=' 90 %))"
}

# shellcheck disable=SC2059
printf "$ROW" runtime samples "worst error" "with its frames"
IFS=: read -ra prefixes <<<"${PERF_RUNTIMES:-}"
[[ ! -x /usr/bin/javac ]] || /usr/bin/javac --release 11 -d . "$programs/Shares.java"
for prefix in /usr "${prefixes[@]}"; do
	[[ ! -x $prefix/bin/python3 ]] || accuracy_row 3 '' "$prefix/bin/python3" "$programs/shares.py"
	[[ ! -x $prefix/bin/java || ! -e Shares.class ]] || accuracy_row 6 Shares. "$prefix/bin/java" Shares
	[[ ! -x $prefix/bin/node ]] || accuracy_row 6 '' "$prefix/bin/node" "$programs/shares.js"
done

# A fixed amount of work, which times itself.
load=(/usr/bin/python3 "$programs/shares.py" fixed "$(calculate %f "1 * $BENCH_SCALE")")
rm -f bare.runs ours.runs released.runs py-spy.runs
for ((run = 0; run < BENCH_RUNS; run++)); do
	"${load[@]}" >>bare.runs
	with_home "$WORK/home" "$PERF" record -q --call-graph auto -o runtime.data -- "${load[@]}" >>ours.runs
	[[ ! -x ${RELEASED_PERF:-} ]] ||
		with_home "$WORK/home" "$RELEASED_PERF" record -q --call-graph auto -o runtime.data -- "${load[@]}" >>released.runs
	! type -P py-spy >/dev/null || py-spy record --native -o py-spy.svg -- "${load[@]}" 2>&1 | grep -E '^[0-9.]+$' >>py-spy.runs || true
done
for tool in ours released py-spy; do
	[[ ! -s $tool.runs ]] ||
		echo "  Python under $tool: $(calculate %+.1f%% "100 * ($(median "$tool" 1) / $(median bare 1) - 1)")"
done
if [[ -s released.runs ]]; then
	more=$(calculate %.1f "100 * ($(median ours 1) / $(median released 1) - 1)")
	echo "  Reading the runtime adds $more% ($(verdict "$more" '<=' 3 %))"
fi
rm -f runtime.data runtime.data.old
