// SPDX-License-Identifier: GPL-2.0
/* The text of single features, records and sample fields. */
#include <time.h>

#include "lib/text.h"
#include "tests/test.h"
#include "util/ui/dump/attr.h"
#include "util/ui/dump/describe.h"
#include "util/ui/dump/dump.h"
#include "util/ui/dump/feature.h"

/*
 * Builds bytes from words such as "4:7" (a number of that many bytes), "s:text" (a feature's string),
 * "c:text" (a C string) and "0:12" (that many zeros).
 */
static void put_words(const char *words, struct outbuf *out)
{
	string_vec list __cleanup(string_vec__exit) = {};

	text__split(words, " ", &list);
	vec__for_each(word, &list) {
		const char *text = *word + 2;
		u64 number = strtoull(text, NULL, 0);

		switch (**word) {
		case 's':
			feature__put_string(out, text);
			break;
		case 'c':
			outbuf__write(out, text, strlen(text) + 1);
			break;
		case '0':
			outbuf__repeat(out, 0, (s64)number);
			break;
		case '1':
			outbuf__putc(out, (char)number);
			break;
		case '2':
			outbuf__put_u16(out, number);
			break;
		case '4':
			outbuf__put_u32(out, number);
			break;
		default:
			outbuf__put_u64(out, number);
		}
	}
}

struct example {
	u32 type;
	const char *words;
	const char *text;
};

/* No shorter body is valid for any of these. */
static const struct example features[] = {
	{ FEATURE_HOSTNAME, "s:a\nb\033[0m", "# hostname : a\\nb\\x1b[0m\n" },
	{ FEATURE_NRCPUS, "4:8 4:6", "# nrcpus online : 6\n# nrcpus avail : 8\n" },
	{ FEATURE_TOTAL_MEM, "8:1024", "# total memory : 1024 kB\n" },
	{ FEATURE_CMDLINE, "4:2 s:perf s:a\tb", "# cmdline : perf a\\tb \n" },
	{ FEATURE_EVENT_DESC, "4:1 4:64 4:1 4:64 8:2 0:48 4:2 s:faults 8:5 8:6",
	  "# event : name = faults, , id = { 5, 6 }, type = 1 (PERF_TYPE_SOFTWARE), size = 64, "
	  "config = 0x2 (PERF_COUNT_SW_PAGE_FAULTS)\n" },
	{ FEATURE_CPU_TOPOLOGY, "4:1 s:0-1 4:2 s:0 s:1",
	  "# sibling sockets : 0-1\n# sibling threads : 0\n# sibling threads : 1\n"
	  "# Core ID and Socket ID information is not available\n" },
	{ FEATURE_NUMA_TOPOLOGY, "4:1 4:3 8:10 8:4 s:0-7",
	  "# node3 meminfo  : total = 10 kB, free = 4 kB\n# node3 cpu list : 0-7\n" },
	{ FEATURE_PMU_MAPPINGS, "4:2 4:4 s:cpu 4:9 s:msr", "# pmu mappings: cpu = 4, msr = 9\n" },
	{ FEATURE_CACHE, "4:1 4:1 4:2 0:12 s:Unified s:512K s:0",
	  "# CPU cache info:\n#  L2 Unified             512K [0]\n" },
	{ FEATURE_SAMPLE_TIME, "8:1000000000 8:1002500999",
	  "# time of first sample : 1.000000\n# time of last sample : 1.002500\n"
	  "# sample duration :      2.501 ms\n" },
	{ FEATURE_MEM_TOPOLOGY, "8:1 8:0x100000 8:1 8:0 8:65 8:65 8:0x800000000000001d 8:1",
	  "# memory nodes (nr 1, block size 0x100000):\n#    0 [6M]: 0,2-4,63-64\n" },
	{ FEATURE_CLOCKID, "8:4", "# clockid frequency: 250 MHz\n" },
	{ FEATURE_DIR_FORMAT, "8:1", "# directory data version : 1\n" },
	{ FEATURE_BPF_PROG_INFO,
	  "4:1 4:128 4:24 8:0 4:2 4:7 1:0xab 0:55 c:name 0:35 4:2 4:2 8:0 8:16 8:0x10 8:0x20 4:5 4:6",
	  "# bpf_prog_info 7:\n# \tsub_prog 0: bpf_prog_ab00000000000000_name addr 0x10 size 5\n"
	  "# \tsub_prog 1: bpf_prog_ab00000000000000 addr 0x20 size 6\n" },
	{ FEATURE_BPF_BTF, "4:1 4:5 4:3 0:3", "# btf info of id 5\n" },
	{ FEATURE_COMPRESSED, "4:0 4:1 4:3 4:12", "# compressed : Zstd, level = 3, ratio = 12\n" },
	{ FEATURE_CPU_PMU_CAPS, "4:0", "# cpu pmu capabilities: not available\n" },
	{ FEATURE_CLOCK_DATA, "4:1 4:7 8:500000000001234567 8:6000000005",
	  "# clockid: boottime (7)\n# reference time: 1985-11-05 00:53:20.001234 = 500000000.001234 (TOD) = "
	  "6.000000005 (boottime)\n" },
	{ FEATURE_HYBRID_TOPOLOGY, "4:1 s:big s:0-3", "# hybrid cpu system:\n# big cpu list : 0-3\n" },
	{ FEATURE_PMU_CAPS, "4:1 4:2 s:a s:1 s:b s:2 s:pt", "# pt pmu capabilities: a=1, b=2\n" },
	{ FEATURE_E_MACHINE, "4:183 4:17", "# e_machine : 183\n#   e_flags : 17\n" },
	{ FEATURE_CLN_SIZE, "4:64", "# cacheline size: 64\n" },
	{ NR_KNOWN_FEATURES, "4:1 8:0x1000 8:0x1000 4:1 1:2 1:3",
	  "# memory ranges (nr 1):\n"
	  "#  0x0000000000001000-0x0000000000001fff: node 1, local region 2, remote region 3\n" },
};

static const char *feature_text(u32 feature, const void *body, size_t size, struct outbuf *out)
{
	void *exact __free = xmemdup(body, size); /* so that a sanitizer sees any read past its end */

	out->len = 0;
	feature__print(feature, cursor__over(exact, size), NULL, true, out);
	return outbuf__str(out);
}

static bool is_one_line_about_damage(const char *text, const char *ending)
{
	return text__ends_with(text, ending) && !strchr(text, '\n')[1];
}

TEST(dump_features, "dump: each feature has its text, and says so when its body is cut short")
{
	setenv("TZ", "UTC", 1);
	tzset();
	array__for_each(example, features) {
		struct outbuf body __outbuf = {}, out __outbuf = {};

		put_words(example->words, &body);
		CHECK_STR(feature_text(example->type, body.data, body.len, &out), example->text);
		for (size_t size = 1; size < body.len; size++)
			CHECK(is_one_line_about_damage(feature_text(example->type, body.data, size, &out),
						       " info is damaged\n"));
	}
}

TEST(dump_feature_list, "dump: the header names the features that are missing, and counts unknown ones")
{
	struct outbuf out __outbuf = {};
	struct reader reader = {};

	put_words("4:1 4:1", features__set(&reader.features, FEATURE_NRCPUS));
	put_words("4:1 s:0 4:1 s:0 4:3 4:1 4:1 s:0 4:2",
		  features__set(&reader.features, FEATURE_CPU_TOPOLOGY));
	put_words("4:0xffffffff s:perf", features__set(&reader.features, FEATURE_CMDLINE));
	put_words("4:17 4:1 4:0 4:1 4:0 s:MC s:3 s:0-1",
		  features__set(&reader.features, FEATURE_CPU_DOMAIN_INFO));
	features__set(&reader.features, 77);
	features__set(&reader.features, 254);

	header__print(&reader, false, &out);
	CHECK(strstr(outbuf__str(&out),
		     "# CMDLINE info is damaged\n"
		     "# CPU_TOPOLOGY info available, use -I to display\n"
		     "# CPU_DOMAIN_INFO info available, use -I to display\n"
		     "# 2 unknown features: 77, 254\n"
		     "# missing features: TRACING_DATA BUILD_ID HOSTNAME OSRELEASE VERSION ARCH CPUDESC "));
	header__print(&reader, true, &out);
	CHECK(strstr(outbuf__str(&out),
		     "# sibling threads : 0\n# CPU 0: Core ID 3, Die ID 2, Socket ID 1\n"));
	CHECK(strstr(outbuf__str(&out), "# Domain name      : MC\n# Domain cpu map   : 3\n"));
	features__exit(&reader.features);
}

static const struct example records[] = {
	{ PERF_RECORD_MMAP, "4:1 4:2 8:0x1000 8:0x2000 8:0 c:/a\nb",
	  "MMAP 1/2: [0x1000(0x2000) @ 0]: x /a\\nb\n" },
	{ PERF_RECORD_MMAP2, "4:1 4:2 8:0x1000 8:0x2000 8:16 4:254 4:1 8:77 8:5 4:7 4:1 c:/b",
	  "MMAP2 1/2: [0x1000(0x2000) @ 0x10 fe:01 77 5]: rwxs /b\n" },
	{ PERF_RECORD_LOST, "8:1 8:55", "LOST lost 55\n" },
	{ PERF_RECORD_COMM, "4:1 4:2 c:\033[2J", "COMM: \\x1b[2J:1/2\n" },
	{ PERF_RECORD_FORK, "4:12 4:10 4:13 4:11 8:0", "FORK(12:13):(10:11)\n" },
	{ PERF_RECORD_THROTTLE, "8:7 8:1 8:2", "THROTTLE: time:7 id:1 stream_id:2\n" },
	{ PERF_RECORD_READ, "4:1 4:2 8:99", "READ: 1 2 unknown 99\n" },
	{ PERF_RECORD_AUX, "8:16 8:32 8:0xff0d", "AUX offset: 0x10 size: 0x20 flags: 0xff0d [TPC]\n" },
	{ PERF_RECORD_ITRACE_START, "4:1 4:2", "ITRACE_START pid: 1 tid: 2\n" },
	{ PERF_RECORD_LOST_SAMPLES, "8:4", "LOST_SAMPLES: id:0: lost samples :4\n" },
	{ PERF_RECORD_SWITCH_CPU_WIDE, "4:3 4:4",
	  "SWITCH_CPU_WIDE IN           prev pid/tid:     3/4    \n" },
	{ PERF_RECORD_NAMESPACES, "4:1 4:2 8:2 8:3 8:16 8:3 8:17",
	  "NAMESPACES 1/2 - nr_namespaces: 2\n\t\t[0/net: 3/0x10, 1/uts: 3/0x11]\n" },
	{ PERF_RECORD_KSYMBOL, "8:0xf000 4:16 2:1 2:0 c:f",
	  "KSYMBOL addr f000 len 16 type 1 flags 0x0 name f\n" },
	{ PERF_RECORD_BPF_EVENT, "2:1 2:0 4:5", "BPF_EVENT type 1, flags 0, id 5\n" },
	{ PERF_RECORD_CGROUP, "8:5 c:/jobs", "CGROUP cgroup: 5 /jobs\n" },
	{ PERF_RECORD_TEXT_POKE, "8:0xf001 2:1 2:2 1:0x90 1:0xeb 1:3",
	  "TEXT_POKE f001 old len 1 new len 2\n            Old bytes: 90\n            New bytes: eb 03\n" },
	{ PERF_RECORD_AUX_OUTPUT_HW_ID, "8:0x33", "AUX_OUTPUT_HW_ID hw_id: 0x33\n" },
	{ KERNEL_RECORD_CALLCHAIN_DEFERRED, "8:0x77 8:1 8:0x1001",
	  "CALLCHAIN_DEFERRED(IP, 0x0): -1/-1: 0x77\n... FP chain: nr:1\n.....  0: 0000000000001001\n" },
	{ USER_RECORD_HEADER_ATTR, "4:77 4:64 0:56", "ATTR, type = 77, size = 64, config = 0\n" },
	{ USER_RECORD_HEADER_TRACING_DATA, "4:16", "TRACING_DATA size: 0x10\n" },
	{ USER_RECORD_FINISHED_ROUND, "", "FINISHED_ROUND\n" },
	{ USER_RECORD_ID_INDEX, "8:1 8:9 8:0 8:-1 8:5",
	  "ID_INDEX nr: 1\n ... id: 9  idx: 0  cpu: -1  tid: 5\n" },
	{ USER_RECORD_AUXTRACE, "8:8 8:0 8:5 4:1 4:11 4:2",
	  "AUXTRACE size: 0x8  offset: 0  ref: 0x5  idx: 1  tid: 11  cpu: 2\n" },
	{ USER_RECORD_THREAD_MAP, "8:2 8:10 0:16 8:11 0:16", "THREAD_MAP nr: 2 threads: 10, 11\n" },
	{ USER_RECORD_CPU_MAP, "2:0 2:3 2:0 2:1 2:5", "CPU_MAP: 0-1,5\n" },
	{ USER_RECORD_CPU_MAP, "2:1 2:2 2:4 4:0x1d 4:2", "CPU_MAP: 0,2-4,33\n" },
	{ USER_RECORD_CPU_MAP, "2:1 2:1 2:8 4:0 8:0x1d", "CPU_MAP: 0,2-4\n" },
	{ USER_RECORD_CPU_MAP, "2:2 1:0 1:0 2:2 2:7", "CPU_MAP: 2-7\n" },
	{ USER_RECORD_STAT_CONFIG, "8:3 8:0 8:1 8:1 8:100 8:9 8:9",
	  "STAT_CONFIG\n... aggr_mode 1\n... scale     0\n... interval  100\n" },
	{ USER_RECORD_STAT, "8:1 4:-1 4:0 8:5 8:6 8:7",
	  "STAT\n... id 1, cpu -1, thread 0\n... value 5, enabled 6, running 7\n" },
	{ USER_RECORD_STAT_ROUND, "8:1 8:55", "STAT_ROUND\n... time 55, type FINAL\n" },
	{ USER_RECORD_EVENT_UPDATE, "8:0 8:1 c:ms", "EVENT_UPDATE\n... id:    1\n... unit:  ms\n" },
	{ USER_RECORD_TIME_CONV, "8:1 8:2 8:3",
	  "TIME_CONV\n... Time Shift      1\n... Time Multiplier 2\n... Time Zero       3\n" },
	{ USER_RECORD_BPF_METADATA, "c:p 0:510 8:1 c:k 0:62 c:v 0:254",
	  "BPF_METADATA prog p\n  entry 0:                    k = v\n" },
	{ USER_RECORD_SCHEDSTAT_CPU, "8:0 4:3 4:17 4:1 0:20 8:7 8:8 8:9",
	  "SCHEDSTAT_CPU\ncpu3 1 0 0 0 0 0 7 8 9 \n" },
	{ 99, "", "UNKNOWN type: 99\n" },
};

/* What follows "PERF_RECORD_". */
static const char *record_text(u32 type, const void *body, size_t size, struct outbuf *out)
{
	struct perf_event_header header = { .type = type, .size = sizeof(header) + size };
	u8 *bytes __free = xmalloc(header.size);
	struct record rec;

	memcpy(bytes, &header, sizeof(header));
	memcpy(bytes + sizeof(header), body ?: "", size);
	rec = record__at(bytes);
	out->len = 0;
	record__print(&rec, NULL, out);
	return outbuf__str(out) + strlen("PERF_RECORD_");
}

TEST(dump_records, "dump: each record has its text, and says so when it is cut short")
{
	array__for_each(example, records) {
		struct outbuf body __outbuf = {}, out __outbuf = {};

		put_words(example->words, &body);
		CHECK_STR(record_text(example->type, body.data, body.len, &out), example->text);
		for (size_t size = 0; size < body.len; size++)
			CHECK(is_one_line_about_damage(record_text(example->type, body.data, size, &out),
						       ": damaged\n"));
	}
}

/* Overwrites a few bytes of an example, with values that make large counts and control characters. */
static void put_damaged(const struct example *example, struct outbuf *body)
{
	static const char values[] = { 0, 1, 2, '\033', '\r', 0x7f, (char)0x9b, (char)0xff };

	body->len = 0;
	put_words(example->words, body);
	for (u64 nr = test__random(6); nr && body->len; nr--)
		body->data[test__random(body->len)] = values[test__random(sizeof(values))];
}

TEST(dump_damage, "dump: damaged features and records yield short text without control characters")
{
	struct outbuf body __outbuf = {}, out __outbuf = {};

	for (int round = 0; round < 20000; round++) {
		if (round % 2) {
			const struct example *example = &features[test__random(ARRAY_SIZE(features))];

			put_damaged(example, &body);
			feature_text(round % 3 ? example->type : test__random(40), body.data, body.len, &out);
		} else {
			const struct example *example = &records[test__random(ARRAY_SIZE(records))];

			put_damaged(example, &body);
			record_text(round % 3 ? example->type : test__random(90), body.data, body.len, &out);
		}
		CHECK(out.len <= 100 * body.len + KB);
		CHECK(!out.len || out.data[out.len - 1] == '\n');
		CHECK(!strpbrk(outbuf__str(&out), "\001\002\033\r\177\377"));
	}
}

TEST(dump_attr, "dump: an attr shows its newest fields, unnamed bits, and the recording's name for its PMU")
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_HW_CACHE,
		.config = 0x700010102,
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_WEIGHT | PERF_SAMPLE_IDENTIFIER | BIT(40),
		.read_format = BIT(9),
		.precise_ip = 2,
		.clockid = -1,
	};
	struct evsel *evsel __cleanup(evsel__deletep) = evsel__new(&attr, sizeof(attr));
	struct outbuf out __outbuf = {};
	struct reader reader = {};

	evsel->newer.defer_output = 1;
	evsel->newer.config4 = 16;
	put_words("4:1 4:7 s:little", features__set(&reader.features, FEATURE_PMU_MAPPINGS));
	evsel__print_attr(evsel, &reader, ": ", &out);
	CHECK_STR(
		outbuf__str(&out),
		"type: 3 (PERF_TYPE_HW_CACHE), config: 0x700010102 (little/PERF_COUNT_HW_CACHE_RESULT_MISS | "
		"PERF_COUNT_HW_CACHE_OP_WRITE | PERF_COUNT_HW_CACHE_LL/), "
		"sample_type: IP|IDENTIFIER|WEIGHT|0x10000000000, read_format: 0x200, precise_ip: 2, "
		"defer_output: 1, clockid: -1, config4: 0x10");
	features__exit(&reader.features);
}

TEST(dump_data_src, "dump: data sources are put in words, from the old level bits and the new number")
{
	static const struct {
		u64 data_src;
		const char *text;
	} examples[] = {
		{ 0, "|OP No|LVL N/A|SNP N/A|TLB N/A|LCK No|BLK  N/A" },
		{ 0x1e05080021, "|OP N/A|LVL N/A|SNP N/A|TLB N/A|LCK N/A|BLK  N/A" },
		{ 0x68100142, "|OP LOAD|LVL L1 hit|SNP None|TLB L1 or L2 hit|LCK No|BLK  N/A" },
		{ 0x20092000584, "|OP STORE|LVL L1 or L2 miss|SNP N/A|TLB Walker miss|LCK Yes|BLK  Data" },
		{ 0x106600800042,
		  "|OP LOAD|LVL Remote node, same socket L3 hit|SNP HitM or Fwd|TLB N/A|LCK No|BLK  N/A" },
		{ 0xe00000000, "|OP No|LVL Unknown level 7 |SNP N/A|TLB N/A|LCK No|BLK  N/A" },
	};

	array__for_each(example, examples) {
		struct outbuf out __outbuf = {};

		data_src__print(example->data_src, &out);
		CHECK_STR(outbuf__str(&out), example->text);
	}
}

TEST(dump_branch_flags, "dump: a branch's flags and type are put in words")
{
	static const struct {
		struct perf_branch_entry entry;
		const char *text;
	} examples[] = {
		{ {}, "/-/-/-/0//- " },
		{ { .mispred = 1, .reserved = 1 }, "/MN/-/-/0//- " },
		{ { .predicted = 1, .cycles = 4660, .type = PERF_BR_COND }, "/P/-/-/4660/COND/- " },
		{ { .mispred = 1, .in_tx = 1, .abort = 1, .spec = 1 }, "/M/X/A/0//SPEC_WRONG_PATH " },
		{ { .type = PERF_BR_EXTEND_ABI, .new_type = 2 }, "/-/-/-/0/FAULT_INST/- " },
		{ { .type = PERF_BR_EXTEND_ABI, .new_type = 15 }, "/-/-/-/0//- " },
	};

	array__for_each(example, examples) {
		struct outbuf out __outbuf = {};

		branch_flags__print(&example->entry, &out);
		CHECK_STR(outbuf__str(&out), example->text);
	}
}
