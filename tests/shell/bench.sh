# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The parts of 'make bench' that judge. Nothing is timed here.

# bench: says what is missing before it measures anything
test_settings() {
	expect_error 'set UPSTREAM_PERF' env -u UPSTREAM_PERF "$PERF_TESTS/bench/run.sh"
	need_programs time
	expect_error "no benchmark 'nothing'.* report" env UPSTREAM_PERF="$PERF" "$PERF_TESTS/bench/run.sh" nothing
	expect_error 'BENCH_SCALE' env UPSTREAM_PERF="$PERF" BENCH_SCALE=0 "$PERF_TESTS/bench/run.sh"
}

# bench: a stack agrees if it is equal or longer, and not if it is shorter, different or missing
test_stacks() {
	printf 'app %s\n\t1 f (x)\n\t2 g (x)\n\n' 1 2 3 4 5 >theirs
	printf 'app 1\n\t1 f (x)\n\t2 g (x)\n\napp 2\n\t1 f (x)\n\t2 g (x)\n\t3 h (x)\n\n' >ours
	printf 'app 3\n\t1 f (x)\n\napp 4\n\t1 f (x)\n\t2 g (x)y\n\n' >>ours
	expect_equal "$(awk -v other=ours -f "$PERF_TESTS/bench/lib/stacks.awk" theirs)" '5 80.000000 20.000000 20.000000'
}

# bench: self percentages are compared function by function
test_self_gap() {
	printf ' 60\tapp \t[.] f  \n 30\tapp \t[.] g\n 10\tapp \t[.] g\n' >theirs
	printf '40\tapp\t[.] g\n60\tapp\t[.] f\n' >same
	printf '60\tapp\t[.] f\n35\tapp\t[.] g\n5\tapp\t[.] h\n' >other
	expect_equal "$(awk -f "$PERF_TESTS/bench/lib/self-gap.awk" theirs same)" 0.00
	expect_equal "$(awk -f "$PERF_TESTS/bench/lib/self-gap.awk" theirs other)" 5.00
}

# bench: the stages that stay on one thread bound what more cores can give
test_stages() {
	sample() {
		local count=$1

		shift
		while ((count--)); do printf '\n'; printf '\t1 %s\n' "$@"; done
	}
	{
		sample 10 order__pop session__read job__main
		sample 60 unwinder__walk worker__resolve_batch session__read job__main
		sample 5 profile__add commit_slot main
		sample 15 inflate job__main
		sample 10 hists__build main
	} >profile
	expect_equal "$(awk -f "$PERF_TESTS/bench/lib/stages.awk" profile)" '10% 60% 5% 15% 10% 1.8x 3.1x 4.7x 5.0x'
}
