// SPDX-License-Identifier: GPL-2.0
#include "util/annotate/branches.h"

#include "util/hist/counts.h"

static bool branch_block__lies_in(const struct branch_block *block, const struct object *object, u64 start,
				  u64 size)
{
	return block->object == object && block->start - start < size && block->end - start < size;
}

void code__count_branches(const struct code *code, const struct object *object, u64 start,
			  const struct branch_stats *stats, instruction_branches_vec *counted)
{
	counted->nr = 0;
	vec__for_each(block, &stats->blocks) {
		struct instruction_branches *end;
		struct branch_site site;
		u32 first, last;

		if (!branch_block__lies_in(block, object, start, code->size))
			continue;
		first = code__find(code, block->start - start);
		last = code__find(code, block->end - start);
		vec__slot(counted, code->instructions.nr - 1);
		for (u32 i = first; i <= last; i++)
			counted->at[i].nr_runs += block->nr_runs;

		site = branch_stats__site(stats, object, block->end);
		end = &counted->at[last];
		end->nr_taken += block->nr_runs;
		end->percent_predicted = branch_site__percent_predicted(&site);
		end->nr_timed += block->nr_timed;
		end->cycles += block->cycles;
		end->nr_instructions += block->nr_timed * (last - first + 1);
	}
}

void instruction_branches__print(const struct instruction_branches *branches, struct outbuf *out)
{
	if (!branches->nr_runs)
		return;
	outbuf__printf(out, "  # taken %.1f%%", percent_of(branches->nr_taken, branches->nr_runs));
	if (branches->nr_taken && branches->percent_predicted >= 0)
		outbuf__printf(out, ", predicted %.1f%%", branches->percent_predicted);
	if (branches->nr_timed)
		outbuf__printf(out, ", %.1f cycles, IPC %.2f",
			       (double)branches->cycles / (double)branches->nr_timed,
			       (double)branches->nr_instructions / (double)branches->cycles);
}

bool symbol__print_ipc(struct object *object, const struct symbol *symbol, const struct branch_stats *stats,
		       struct outbuf *out)
{
	struct code code __cleanup(code__exit) = { .size = symbol->end - symbol->start };
	instruction_branches_vec counted __cleanup(vec__exit) = {};
	u64 nr_instructions = 0, cycles = 0, nr_covered = 0;

	if (code__locate(&code, object, symbol->start) < code.size ||
	    error__discard(code__disassemble(&code, &(struct annotate_config){})))
		return false;
	code__count_branches(&code, object, symbol->start, stats, &counted);
	vec__for_each(instruction, &counted) {
		nr_instructions += instruction->nr_instructions;
		cycles += instruction->cycles;
		nr_covered += instruction->nr_runs > 0;
	}
	if (cycles)
		outbuf__printf(out, "%-5.2f [%5.1f%%]", (double)nr_instructions / (double)cycles,
			       percent_of(nr_covered, counted.nr));
	return cycles;
}
