// SPDX-License-Identifier: GPL-2.0
#include "util/event/call-graph.h"

#include "arch/arch.h"
#include "lib/options.h"
#include "lib/text.h"

#define DEFAULT_STACK_SIZE 8192
#define MAX_STACK_SIZE 65528 /* the kernel wants a multiple of 8 that fits in 16 bits */

struct error *call_graph__parse_stack_size(struct call_graph *call_graph, const char *text)
{
	u64 size;

	if (!text__to_size(text, &size) || !size || size > MAX_STACK_SIZE)
		return error__new("the stack size '%s' is not between 1 and %d bytes", text, MAX_STACK_SIZE);
	call_graph->stack_size = ALIGN_UP(size, sizeof(u64));
	return NULL;
}

struct error *call_graph__parse_max_stack(struct call_graph *call_graph, const char *text)
{
	u64 depth;

	if (!text__to_u64(text, &depth) || !depth || depth > UINT16_MAX)
		return error__new("the stack depth '%s' is not between 1 and %d frames", text, UINT16_MAX);
	call_graph->max_stack = depth;
	return NULL;
}

static struct error *call_graph__parse_detail(struct call_graph *call_graph, const char *text)
{
	if (call_graph->mode == CALL_GRAPH_DWARF || call_graph->mode == CALL_GRAPH_AUTO)
		return call_graph__parse_stack_size(call_graph, text);
	if (call_graph->mode != CALL_GRAPH_FP || !text__equals(text, "defer"))
		return call_graph__parse_max_stack(call_graph, text);
	call_graph->is_deferred = true;
	return NULL;
}

const char *const call_graph_mode_names[] = { "no", "fp", "dwarf", "lbr", "auto", NULL };

struct error *call_graph__parse(struct call_graph *call_graph, const char *text)
{
	char *copy __free = xstrdup(text);
	char *rest = copy;
	int index;

	TRY(option__choose(strsep(&rest, ","), call_graph_mode_names, "call graph mode", &index));
	call_graph->mode = CALL_GRAPH_NONE + index;
	while (rest)
		TRY(call_graph__parse_detail(call_graph, strsep(&rest, ",")));
	return NULL;
}

void call_graph__default_to(struct call_graph *call_graph, const struct call_graph *defaults)
{
	call_graph->mode = call_graph->mode ?: defaults->mode;
	call_graph->stack_size = call_graph->stack_size ?: defaults->stack_size;
	call_graph->max_stack = call_graph->max_stack ?: defaults->max_stack;
	call_graph->is_deferred |= defaults->is_deferred;
}

/* The processor keeps the calls that have not returned in its branch records, for user space only. */
static struct error *request_lbr_stack(struct perf_event_attr *attr)
{
	if (attr->sample_type & PERF_SAMPLE_BRANCH_STACK)
		return error__usage(
			"--call-graph lbr needs the branch records for itself, so it excludes -b and -j");
	if (attr->exclude_user)
		return error__usage("--call-graph lbr records only calls in user space, which is left out");
	attr->sample_type |= PERF_SAMPLE_BRANCH_STACK;
	attr->branch_sample_type = PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_CALL_STACK |
				   PERF_SAMPLE_BRANCH_NO_FLAGS | PERF_SAMPLE_BRANCH_NO_CYCLES |
				   PERF_SAMPLE_BRANCH_HW_INDEX;
	return NULL;
}

/*
 * It has the caller of a leaf function: see util/unwind/leaf-caller.h. perf and DWARF give it the same
 * number.
 */
static void request_link_register(struct perf_event_attr *attr, const struct arch *arch)
{
	if (!arch || arch->link == NO_DWARF_REG || attr->exclude_callchain_user)
		return;
	attr->sample_type |= PERF_SAMPLE_REGS_USER;
	attr->sample_regs_user |= BIT(arch->link);
}

struct error *call_graph__apply(const struct call_graph *call_graph, struct perf_event_attr *attr)
{
	const struct arch *arch = arch__of_host();

	if (call_graph->mode <= CALL_GRAPH_NONE)
		return NULL;
	attr->sample_type |= PERF_SAMPLE_CALLCHAIN;
	attr->sample_max_stack = call_graph->max_stack;
	if (call_graph->mode == CALL_GRAPH_FP) {
		request_link_register(attr, arch);
		return NULL;
	}
	if (call_graph->mode == CALL_GRAPH_LBR)
		return request_lbr_stack(attr);

	if (!arch)
		return error__hint(error__new("DWARF call graphs are not supported on this architecture"),
				   "Use --call-graph fp.");
	attr->sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
	attr->sample_regs_user |= arch->unwind_regs;
	attr->sample_stack_user = call_graph->stack_size		      ?:
					  call_graph->mode == CALL_GRAPH_AUTO ? MAX_STACK_SIZE :
										DEFAULT_STACK_SIZE;

	/*
	 * Only the kernel's walk of frame pointers crosses from one of Go's stacks to another. Upstream shows
	 * such a chain as well as the unwound one, so a recording that keeps its dumps has it only where it
	 * is needed.
	 */
	attr->exclude_callchain_user = call_graph->mode != CALL_GRAPH_AUTO && !call_graph->has_go;
	return NULL;
}
