# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=lib/files.sh
source "$PERF_TESTS/shell/lib/files.sh"

# Records ./app, whose debug information is in a file of its own, and keeps what script says of it.
record_split_app() {
	need_programs tar bzip2 objcopy
	build_app -Wall
	objcopy --only-keep-debug app app.debug
	objcopy --strip-all --add-gnu-debuglink=app.debug app
	record_app -N --call-graph dwarf
	perf script -F tid,time,ip,sym,srcline >expected
	for text in 'stir' ' spin$' ' main$' 'app\.c:3'; do
		expect_line expected "$text"
	done

	# The C library's debug file takes seconds to compress.
	perf buildid-list | grep -v '/app$' >others
}

# Goes on in a fresh directory that is also a fresh home, with the binaries gone.
move_to_other_machine() {
	mkdir other
	mv "$@" expected other
	rm -rf app app.debug .debug
	cd other || exit
	HOME=$PWD
}

# archive: symbols, inlined functions and DWARF stacks come back where the binaries are not
test_round_trip() {
	record_split_app
	perf archive --exclude-buildids others >out
	expect_line out 'Packed 1 object into perf.data.tar.bz2'
	move_to_other_machine perf.data perf.data.tar.bz2
	perf script -F tid,time,ip,sym >out 2>err
	expect_no_line out 'stir|spin| main$'

	perf archive --unpack
	perf script -F tid,time,ip,sym,srcline | expect_same expected -

	rm -r .debug
	mkdir .debug
	tar -xf perf.data.tar.bz2 -C .debug
	perf script -F tid,time,ip,sym,srcline | expect_same expected -
}

# archive: .dwo and .dwp files go along, and record caches them
test_split_dwarf() {
	need_programs tar bzip2 dwp
	build_app -gsplit-dwarf -gdwarf-4
	record_app --call-graph dwarf
	perf script -F tid,time,ip,sym >expected
	expect_line expected stir
	mkdir aside
	mv ./*.dwo aside
	perf script -F tid,time,ip,sym | expect_same expected -

	rm -r .debug
	dwp -o app.dwp aside/*.dwo
	perf buildid-list | grep -v '/app$' >others
	perf archive --exclude-buildids others >out
	rm app.dwp
	move_to_other_machine perf.data perf.data.tar.bz2
	perf archive --unpack
	perf script -F tid,time,ip,sym | expect_same expected -
}

# archive: --all takes the recording along, and unpacking overwrites no other
test_all() {
	record_split_app
	perf archive --all --exclude-buildids others perf.data
	expect_equal "$(tar -tf perf.all-*.tar.bz2 | xargs)" 'perf.data perf.symbols.tar.bz2'
	move_to_other_machine perf.all-*.tar.bz2
	perf archive --unpack
	perf script -F tid,time,ip,sym,srcline | expect_same expected -

	echo mine >perf.data
	expect_error 'there is a perf.data here already' perf archive --unpack
	expect_equal "$(<perf.data)" mine
	expect_equal "$(find . -name '.perf-archive*')" ''
}

# archive: upstream finds the symbols in what we unpack
test_for_upstream() {
	need_upstream
	record_split_app
	perf archive --exclude-buildids others
	move_to_other_machine perf.data perf.data.tar.bz2
	perf archive --unpack perf.data.tar.bz2
	upstream script -F ip,sym --no-inline >out
	expect_line out ' main$'
}

# archive: an object that has become a FIFO is named, and does not block
test_missing_object() {
	record_split_app
	rm app
	mkfifo app
	expect_error 'no object to pack' perf archive --exclude-buildids others
	expect_line err 'left out app: .* neither in its place nor in the cache'
	[[ ! -e perf.data.tar.bz2 ]] || fail "there is an archive"
}

# archive: a recording without build ids is sent to inject
test_no_build_ids() {
	record_app -N -B --no-buildid-mmap
	expect_error "'perf inject -b' adds build ids" perf archive
}

# archive: unpacking takes only the plain files of objects, and refuses what is no archive
test_unpack_strange() {
	need_programs tar bzip2
	expect_error 'no archive in this directory' perf archive --unpack
	mkdir -p made/.build-id/ab made/bin/abcd
	echo object >made/bin/abcd/elf
	echo stray >made/stray
	ln -s "$PWD/secret" made/bin/abcd/debug
	ln -s "$PWD" made/way-out
	ln -s "$PWD" made/.build-id/ab/cd
	tar -cjf strange.tar.bz2 -C made .
	perf archive --unpack
	expect_equal "$(find .debug ! -type d | sort | xargs)" '.debug/.build-id/ab/cd .debug/bin/abcd/elf'
	expect_equal "$(readlink .debug/.build-id/ab/cd)" ../../bin/abcd

	echo text >bad.tar.bz2
	expect_error 'more than one archive' perf archive --unpack
	expect_error 'cannot unpack bad.tar.bz2' perf archive --unpack bad.tar.bz2
}
