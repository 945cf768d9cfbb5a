# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# config: sets, gets and lists keys
test_config_set_and_get() {
	expect_equal "$(perf config)" ''
	perf config report.children=false 'core.pager=less -S # x' 2>err
	expect_same err /dev/null
	perf config --list >out
	expect_same out - <<-'EOF'
		report.children=false
		core.pager=less -S # x
	EOF
	expect_equal "$(perf config --user Report.Children color.ui)" report.children=false
	expect_error "'report' is not a key" perf config report
	expect_error 'cannot be used together' perf config --user --system
	expect_error 'takes no keys' perf config -l report.children
}

# config: a change keeps the link, the mode and the comments, and a bad value changes nothing
test_config_replace() {
	mkdir dotfiles
	printf '# mine\n[color]\n  ui = auto # why\n' >dotfiles/perf
	chmod 640 dotfiles/perf
	ln -s dotfiles/perf .perfconfig
	perf config color.ui=never
	expect_error "report.children: 'maybe' is neither" perf config color.ui=always report.children=maybe
	printf '# mine\n[color]\n  ui = never # why\n' | expect_same dotfiles/perf -
	expect_equal "$(readlink .perfconfig) $(stat -c %a dotfiles/perf) $(ls dotfiles)" 'dotfiles/perf 640 perf'
	PERF_CONFIG=/dev/null expect_error 'not a regular file' perf config color.ui=never
}

# config: changes that are made at once are all kept
test_config_concurrent() {
	local command

	for command in report script diff list annotate evlist; do
		perf config "pager.$command=false" &
	done
	wait
	expect_equal "$(perf config | wc -l)" 6
}

# config: the environment chooses the files
test_config_environment() {
	perf config color.ui=never
	expect_equal "$(PERF_CONFIG_NOGLOBAL=1 perf config)" ''
	expect_equal "$(PERF_CONFIG_NOGLOBAL=0 perf config)" color.ui=never
	expect_equal "$(PERF_CONFIG=/dev/null perf config)" ''
	PERF_CONFIG=other perf config color.ui=always
	expect_equal "$(PERF_CONFIG=other perf config) $(PERF_CONFIG=other perf config --user)" 'color.ui=always color.ui=never'
	PERF_CONFIG=missing expect_error 'cannot open missing' perf config
	PERF_CONFIG=missing perf list sw >out 2>err
	expect_line err 'cannot open missing.*ignored'
}

# config: the user's file adds to the system's
test_config_system() {
	need_root
	unshare -m true || skip "needs a mount namespace"
	# shellcheck disable=SC2016
	unshare -m bash -ec 'mount -t tmpfs none /etc && unset PERF_CONFIG_NOSYSTEM
		"$PERF" config --system color.ui=never core.pager=more
		"$PERF" config color.ui=always
		"$PERF" config; "$PERF" config --system color.ui; PERF_CONFIG_NOSYSTEM=1 "$PERF" config' >out
	expect_equal "$(xargs <out)" 'color.ui=always core.pager=more color.ui=never color.ui=always'
}

# config: another user's file is ignored, with a warning
test_config_owner() {
	need_root
	perf config core.pager=false
	chown 65534 .perfconfig
	expect_equal "$(perf config 2>err)" ''
	expect_line err 'perfconfig is ignored: it belongs to neither'
}

# config: a bad line or value is named and skipped, and only perf config fails for it
test_config_bad_file() {
	need_sampling
	cat >.perfconfig <<-'EOF'
		[report]
		children: no
		sort_order = "dso
		percent-limit = much
		sort_order = comm
		[call-graph]
		record-mode = dwarf,999999
		threshold = 200
		[report
		sort_order = dso
	EOF
	perf record -q -N -g -e cpu-clock:u -- "$PERF" test -w noploop 0.02 2>err
	expect_equal "$(grep -oP 'perfconfig:\K\d+(?=: .*ignored)' err | xargs)" '2 3 9 10 7' 'the lines named'
	perf evlist -v >out 2>err
	expect_no_line out STACK_USER
	perf report -q >out 2>err
	expect_equal "$(grep -oP 'perfconfig:\K\d+(?=: .*ignored)' err | xargs)" '2 3 9 10 4 8' 'the lines named'
	expect_line out '^ +100.00% +100.00% +[^ ]+ *$'
	expect_line out workload_noploop
	expect_error "\.perfconfig:4: report.percent-limit: 'much'" perf config
	expect_error '\.perfconfig:2: this line makes no sense' perf config color.ui=never
}

# config: sort keys that do not fit a recording give way to the usual ones
test_config_unfit_keys() {
	local keys

	need_sampling
	perf record -q -N -- "$PERF" test -w noploop 0.02
	for keys in cpu,dso dso,weight ','; do
		perf config "report.sort_order=$keys"
		perf report >out 2>err
		expect_line out '^# Overhead +Command +Shared Object +Symbol'
		expect_line err 'perfconfig:2: report.sort_order: .*ignored'
	done
}

# config: upstream's defaults, spelled out, draw no warning
test_config_defaults() {
	need_sampling
	printf '%s\n' '[colors]' 'selected = white, lightgray' '[help]' 'format = man' '[annotate]' 'offset_level = 4' \
		'[report]' 'queue-size = 0' 'group = true' '[record]' 'aio = 0' >.perfconfig
	perf record -N -e cpu-clock -- "$PERF" test -w noploop 0.02 2>err
	perf report >out 2>>err
	expect_no_line err perfconfig
}

# config: a key without an effect is never passed over in silence
test_config_unused_keys() {
	need_sampling
	perf record -q -N -- "$PERF" test -w noploop 0.02
	printf '[report]\nqueue-size = 1\n[kmem]\ndefault = slab\n[call-graph]\nodrer = caller\n' >.perfconfig
	perf config >out 2>err
	expect_line err ':2: report.queue-size: .* not supported'
	expect_line err ':4: kmem.default: .* not supported'
	expect_line err ':6: call-graph.odrer: this key is unknown'
	expect_line err "Did you mean 'call-graph.order'"
	perf report >out 2>err
	expect_line err 'report.queue-size'
	expect_line err 'call-graph.odrer'
	expect_no_line err kmem
	perf report -q >out 2>err
	expect_same err /dev/null
}

# config: the command line wins over a key, in a file from Windows too
test_config_and_options() {
	need_sampling
	need_programs iconv
	perf record -q -N -- "$PERF" test -w noploop 0.02
	printf '[Report]\r\nSort-Order = "dso"\r\n' | iconv -t UTF-16 >.perfconfig
	perf report >out
	expect_line out '^# Overhead +Shared Object *$'
	perf report -s comm >out
	expect_line out '^# Overhead +Command *$'
}

# config: buildid.dir moves the cache, unless --buildid-dir does
test_config_buildid_dir() {
	perf config 'buildid.dir=~/configured'
	perf buildid-cache --add "$PERF"
	[[ -d configured/.build-id && ! -e .debug ]] || fail "the cache is not in ~/configured"
	perf --buildid-dir "$PWD/chosen" buildid-cache --add "$PERF"
	[[ -d chosen/.build-id ]] || fail "the cache is not in ~/chosen"
}

# config: the man page lists exactly the keys that are honoured
test_config_manual() {
	# shellcheck source=lib/manual.sh
	source "$PERF_TESTS/shell/lib/manual.sh"
	need_manual
	perf --complete config '' | awk 'NR > 1 && $1 !~ /^pager\./ { print $1 }' | sort >honoured
	page_source perf-config | sed -n '/^== KEYS/,/^== [^K]/p' | tr '`' '\n' | grep -xE '[-a-z]+\.[-a-z_0-9]+' | sort -u >listed
	expect_same listed honoured
}
