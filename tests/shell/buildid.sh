# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=lib/files.sh
source "$PERF_TESTS/shell/lib/files.sh"

# buildid-list: an ELF file, a recording, and the objects that its samples hit
test_list() {
	build_app -Wl,--no-as-needed -lresolv
	record_app --buildid-all
	id=$(build_id_of app)
	expect_equal "$(perf buildid-list -i app)" "$id"
	perf buildid-list >all
	perf buildid-list -H >hit
	expect_line all "^$id $PWD/app$"
	expect_line hit "^$id $PWD/app$"
	expect_line all libresolv
	expect_no_line hit libresolv

	build_app -Wl,--build-id=none
	expect_error 'app has no build id' perf buildid-list -i app
	expect_error 'not a perf recording' perf buildid-list -i app.c
}

# buildid-list: the running kernel and the public recordings are listed as upstream lists them
test_list_like_upstream() {
	need_upstream
	need_recordings
	need_root
	expect_equal "$(perf buildid-list -k)" "$(upstream buildid-list -k)"
	expect_equal "$(perf buildid-list -m | awk 'NR == 1 { print $1, $2, $4 }')" \
		"$(upstream buildid-list -m | awk 'NR == 1 { print $1, $2, $4 }')"
	for name in i686-3.4 callgraph-3.8 branch-4.14 hybrid_topology; do
		upstream buildid-list -f -i "$PERF_RECORDINGS/$name" >expected
		perf buildid-list -f -i "$PERF_RECORDINGS/$name" | expect_same expected -
	done
}

# buildid-cache: add, list, update, remove and purge
test_cache() {
	need_programs strip
	build_app -O0
	first=$(build_id_of app)
	perf buildid-cache -a app
	build_app -O2
	second=$(build_id_of app)
	cp app full
	strip app
	perf buildid-cache -a app
	printf "%s $PWD/app\n" "$first" "$second" | sort >expected
	perf buildid-cache -l | expect_same expected -

	perf buildid-cache -a full
	cmp app ".debug$PWD/app/$second/elf"
	perf buildid-cache -u full
	cmp full ".debug$PWD/app/$second/elf"

	perf buildid-cache -r full
	expect_equal "$(perf buildid-cache -l)" "$first $PWD/app"
	perf buildid-cache -r full 2>err
	expect_line err 'full is not in the cache'

	perf buildid-cache -a app
	rm app
	perf buildid-cache -p app
	expect_equal "$(find .debug -mindepth 1)" .debug/.build-id
}

# buildid-cache: --missing lists what the cache lacks
test_missing() {
	record_app -N
	perf buildid-cache -M perf.data >out
	expect_line out "^$(build_id_of app) $PWD/app$"
	perf buildid-cache -a app -M perf.data >out
	expect_no_line out /app
}

# buildid-cache: a bad file fails, without blocking, and the others are still added
test_bad_files() {
	build_app -Wall
	mkfifo fifo
	expect_error 'fifo: not a regular file' perf buildid-cache -a fifo,absent,app.c,app
	expect_line err 'absent: No such file'
	expect_equal "$(perf buildid-cache -l)" "$(build_id_of app) $PWD/app"
	expect_error 'nothing to do' perf buildid-cache
}

# buildid-cache: no path or link leads a removal out of the cache
test_stays_inside() {
	build_app -Wall
	perf buildid-cache -a app
	mkdir -p outside/abcdef .debug/.build-id/ab
	touch outside/abcdef/elf .debug/notes
	ln -s ../../../outside/abcdef .debug/.build-id/ab/cdef
	ln -s ../outside .debug/way-out
	perf buildid-cache -p ../outside,/../outside,/way-out,/way-out/../../outside 2>err
	perf buildid-cache -P
	expect_equal "$(find .debug outside ! -type d | sort | xargs)" '.debug/notes .debug/way-out outside/abcdef/elf'
	perf --buildid-dir outside buildid-cache -P
	[[ -e outside/abcdef/elf ]] || fail "a folder that is no cache was purged"
}

# buildid-cache: upstream and we list and purge each other's entries
test_shared_with_upstream() {
	need_upstream
	build_app -Wall
	perf buildid-cache -a app
	expect_equal "$(upstream buildid-cache -l)" "$(build_id_of app) $PWD/app"
	upstream buildid-cache -P
	DEBUGINFOD_URLS='' upstream buildid-cache -a app
	expect_equal "$(perf buildid-cache -l)" "$(build_id_of app) $PWD/app"
	perf buildid-cache -P
	expect_equal "$(find .debug -mindepth 1)" ''
}
