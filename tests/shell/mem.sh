# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=lib/machines.sh
source "$PERF_TESTS/shell/lib/machines.sh"
# shellcheck source=lib/planted.sh
source "$PERF_TESTS/shell/lib/planted.sh"

# mem: loads are weighed by latency, and data is named by variable and field, even beyond the file
test_mem_fields() {
	plant_sharing -g
	perf mem report -t load -s symbol_daddr,dso_daddr,mem 2>err | rows >out
	expect_same out - <<-END
		39.76% 26 [.] queue.consumed app L3 hit
		30.59% 30 [.] queue.produced app L3 hit
		16.52% 21 [.] gate.lock app L3 hit
		11.06% 7 [.] table.rows[2][2] app RAM hit
		1.12% 5 [.] 0x00007e0000000010 ring L3 hit
		0.57% 8 [.] 0x00007f0000002080 anon L2 hit
		0.25% 10 [.] queue.produced app L1 hit
		0.12% 1 [.] 0x00007f0000002088 anon LFB/MAB hit
	END
	expect_no_line err .

	perf mem report -t store -F sample,op,cache,weight2,dcacheline | rows >out
	expect_same out - <<<$'65 95.59% 95.59% 5.0 [.] queue.produced\n3 4.41% 4.41% 5.0 [.] gate.lock'
	perf mem report -D -x, -p --data-page-size >out
	expect_line out '^100,102,0x[0-9a-f]+,0x[0-9a-f]+48,0x0+[0-9a-f]+48,4K,300,0x10668800842,.*/app:consume$'

	plant_sharing -g0
	perf report --mem-mode -s symbol_daddr >out
	expect_line out ' \[\.\] queue\+0x8 *$'
}

# mem: upstream reads the planted and the public samples, and agrees in every key
test_mem_upstream() {
	local view tool

	need_upstream
	need_recordings
	plant_sharing -g
	for view in '--mem-mode -s local_weight,mem,snoop,tlb,locked,blocked,local_ins_lat,local_retire_lat' \
		'--mem-mode -s phys_daddr,data_page_size' '-s weight,ins_lat,retire_lat,code_page_size,transaction' \
		'-F weight1,ins_lat,weight3,overhead_guest_us,sym' \
		"-i $PERF_RECORDINGS/weight_struct --mem-mode -s local_weight,mem,snoop,tlb,locked,blocked" \
		"-i $PERF_RECORDINGS/ctx_switch_namespaces-4.14 -s cgroup_id"; do
		for tool in perf upstream; do
			# shellcheck disable=SC2086 # a view is several options
			"$tool" report --stdio -f $view 2>/dev/null | rows >"$tool.out"
		done
		expect_same perf.out upstream.out
	done
	for tool in perf upstream; do
		"$tool" mem report --stdio -f -i "$PERF_RECORDINGS/weight_struct" 2>/dev/null |
			grep -E '^# (Total w|Sort|Overhead)' | tr -s ' ' >"$tool.out"
	done
	expect_same perf.out upstream.out
}

# mem: page faults name the variable and the field that a real run touches, without a PMU
test_mem_page_faults() {
	need_sampling
	build_sharing -pie -fPIE
	perf mem record -q -N -U -e page-faults ./app
	perf mem report | rows >out
	expect_line out '^[0-9.]+% 1 \[\.\] enter app \[\.\] table\.rows\[2\]\[0\] app$'
	expect_error 'no samples of loads or stores' perf c2c report

	perf record -q -N -e page-faults:u ./app
	expect_error 'no data addresses' perf mem report
	expect_error 'cannot sort by mem' perf report -s mem
}

# mem: the events suit each machine, and one without them says what works there
test_mem_machines() {
	use_machine alder-lake
	perf mem record -q -N --ldlat 64 true
	opened_events | cut -d ' ' -f 2,3 | cut -d : -f 1,2 >out
	expect_same out - <<-END
		cpu_atom 10:0x5d0
		cpu_atom 10:0x6d0
		cpu_core 4:0x8203
		cpu_core 4:0x1cd
		cpu_core 4:0x2cd
	END
	perf evlist -v >out
	expect_line out '^cpu_core/mem-loads,ldlat=64/P.*ADDR.*DATA_SRC.*WEIGHT.*config1 }: 0x40'

	use_machine zen4
	if ((EUID == 0)); then
		perf c2c record -- -q -N true
		expect_equal "$(opened_events | cut -d ' ' -f 1,2)" '32 ibs_op'
	else
		expect_error 'no permission to watch ibs_op' perf c2c record -- -q -N true
	fi
	expect_error 'cannot filter loads' perf mem record --ldlat 200 true

	use_machine cloud
	expect_error 'cannot sample loads and stores' perf c2c record true
	expect_line err 'perf mem record -e page-faults'
	perf mem record -e list >out
	expect_same out - <<<'page-faults  : available, as page-faults/period=1/'
}
