// SPDX-License-Identifier: GPL-2.0
#include "util/ui/script/script.h"

#define OPTION_STRUCT struct script_config
const struct option script_options[] = {
	OPT_CALLBACK('F', "fields", fields, "fields",
		     "print these fields, or with + and - change the default ones", option__fields),
	OPT_BOOL('G', "hide-call-graph", hide_stacks, "print each sample's own address, and not its stack"),
	OPT_BOOL(0, "no-inline", no_inline, "leave inlined functions out of stacks"),
	OPT_LIST(0, "stop-bt", last_functions, "symbols", "leave out the callers of these functions"),
	OPT_LIST(0, "graph-function", graph_functions, "symbols",
		 "of a hardware trace, print only what happens in these functions"),
	OPT_U32(0, "max-blocks", max_blocks, "n", "print only the last n blocks of brstackinsn"),
	OPT_BOOL('L', "Latency", is_narrow, "print the command and the CPU in narrow columns"),
	OPT_BOOL('d', "debug-mode", only_checks_order,
		 "print no samples, and count those that are out of time order"),
	OPT_BOOL(0, "per-event-dump", splits_events, "write each event to a file, RECORDING.EVENT.dump"),
	OPT_BOOL(0, "full-source-path", full_paths, "print source files with their directories"),
	OPT_BOOL(0, "ns", nanoseconds, "print times in nanoseconds"),
	OPT_BOOL(0, "reltime", relative_times, "print times since the first line"),
	OPT_BOOL(0, "deltatime", delta_times, "print times since the line before"),
	OPT_BOOL(0, "show-task-events", show_tasks, "also print forks, exits and changes of name"),
	OPT_BOOL(0, "show-mmap-events", show_mmaps, "also print new mappings"),
	OPT_BOOL(0, "show-switch-events", show_switches, "also print context switches"),
	OPT_BOOL(0, "show-lost-events", show_lost, "also print where records were lost"),
	OPT_BOOL(0, "show-round-events", show_rounds, "also print the ends of rounds"),
	OPT_BOOL(0, "show-namespace-events", show_namespaces, "also print changes of namespace"),
	OPT_BOOL(0, "show-cgroup-events", show_cgroups, "also print new cgroups"),
	OPT_BOOL(0, "show-bpf-events", show_bpf, "also print BPF programs as they come and go"),
	OPT_BOOL(0, "show-text-poke-events", show_text_pokes, "also print changes to the kernel's code"),
	OPT_INCLUDE(filter, struct filter, filter_options),
	OPT_U64(0, "addr-range", filter.address_range, "bytes",
		"let each address of -S stand for this many bytes"),
	OPT_INCLUDE(toggle, struct toggle_config, toggle_options),
	OPT_END(),
};

void script_config__exit(struct script_config *config)
{
	filter__exit(&config->filter);
	string_vec__exit(&config->last_functions);
	string_vec__exit(&config->graph_functions);
}
