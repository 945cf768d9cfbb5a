// SPDX-License-Identifier: GPL-2.0
#include "util/annotate/disassemble.h"

#include <ctype.h>
#include <fnmatch.h>

#include "lib/escape.h"
#include "lib/text.h"

struct flow_rule {
	const char *pattern;
	enum flow flow;
};

/* How one machine's assembly code reads, whichever disassembler wrote it. */
struct dialect {
	const char *comment;
	const char *prefixes; /* a pattern */
	const struct flow_rule *flows;
};

static const struct dialect x86_dialect = {
	.comment = "#",
	.prefixes = "@(lock|rep|rep[ez]|repn[ez]|bnd|notrack|data16|addr32|[c-gs]s|rex*|xacquire|xrelease)",
	.flows = (const struct flow_rule[]){ { "j*", FLOW_JUMP },
					     { "loop*", FLOW_JUMP },
					     { "xbegin*", FLOW_JUMP },
					     { "call*", FLOW_CALL },
					     { "ret*", FLOW_RETURN },
					     {} },
};

static const struct dialect arm64_dialect = {
	.comment = "//",
	.flows = (const struct flow_rule[]){ { "b", FLOW_JUMP },
					     { "b.*", FLOW_JUMP },
					     { "br", FLOW_JUMP },
					     { "bra[ab]*", FLOW_JUMP },
					     { "[ct]bz", FLOW_JUMP },
					     { "[ct]bnz", FLOW_JUMP },
					     { "bl", FLOW_CALL },
					     { "blr*", FLOW_CALL },
					     { "ret*", FLOW_RETURN },
					     {} },
};

static const struct dialect unknown_dialect = { .flows = (const struct flow_rule[]){ {} } };

static const struct dialect *code__dialect(const struct code *code)
{
	if (code__is_x86(code))
		return &x86_dialect;
	return code->header.e_machine == EM_AARCH64 ? &arm64_dialect : &unknown_dialect;
}

/* One blank between words, and none of the disassembler's remarks: it does not know the object's names. */
static void tidy(const struct dialect *dialect, const char *text, struct outbuf *out)
{
	const char *end = (dialect->comment ? strstr(text, dialect->comment) : NULL) ?: strchr(text, 0);
	const char *name = memmem(text, end - text, " <", 2);

	end = name ?: end;
	for (text += strspn(text, " \t"); text < end; text += strspn(text, " \t")) {
		size_t len = min(strcspn(text, " \t"), (size_t)(end - text));

		outbuf__puts(out, out->len ? " " : "");
		outbuf__escaped_bytes(out, text, len);
		text += len;
	}
}

/* Cuts the text after the mnemonic, and returns that word. */
static char *split_off_operands(const struct dialect *dialect, char *text, char **operands)
{
	for (;;) {
		char *end = strchrnul(text, ' ');
		bool is_last = !*end;

		*end = 0;
		*operands = end + !is_last;
		if (is_last || !dialect->prefixes || fnmatch(dialect->prefixes, text, FNM_EXTMATCH))
			return text;
		*end = ' ';
		text = end + 1;
	}
}

static enum flow flow_of(const struct dialect *dialect, const char *mnemonic)
{
	const struct flow_rule *rule = dialect->flows;

	while (rule->pattern && fnmatch(rule->pattern, mnemonic, 0))
		rule++;
	return rule->flow;
}

/* A direct branch has an address for its last operand. */
static void split_off_target(struct instruction *instruction, char *operands)
{
	char *comma = strrchr(operands, ','), *last = comma ? comma + 1 + (comma[1] == ' ') : operands;
	char *number = last + (*last == '#'), *end;
	u64 address = strtoull(number, &end, 16);

	if (!isxdigit((u8)*number) || *end)
		return;
	instruction->refers = REFERS_TO_CODE;
	instruction->referred = address;
	*last = 0;
}

/* Finds "-0x10(%rip)" or "[rip - 0x10]". `referred` is left as the distance from the next instruction. */
static void find_relative_operand(struct instruction *instruction)
{
	const char *operands = instruction->operands, *first = strstr(operands, "(%rip)"), *end;

	if (first) {
		end = first + strlen("(%rip)");
		while (first > operands && (isalnum((u8)first[-1]) || first[-1] == '-'))
			first--;
		instruction->referred = strtoull(first, NULL, 0);
	} else {
		const char *sign;

		first = strstr(operands, "[rip");
		end = first ? strchr(first, ']') : NULL;
		if (!end)
			return;
		sign = ++first + strlen("rip");
		sign += *sign == ' ';
		instruction->referred =
			sign < end ? strtoull(sign + 1, NULL, 0) * (*sign == '-' ? -1 : 1) : 0;
	}
	instruction->refers = REFERS_TO_DATA;
	instruction->relative_at = first - operands;
	instruction->relative_len = end - first;
}

void code__add(struct code *code, u32 start, const char *text)
{
	const struct dialect *dialect = code__dialect(code);
	struct instruction instruction = { .start = start,
					   .size = code->size - start,
					   .target = NO_INSTRUCTION };
	struct outbuf tidied __outbuf = {};
	char *copy, *operands;

	tidy(dialect, text, &tidied);
	instruction.mnemonic = copy = arena__strdup(&code->text, outbuf__str(&tidied));
	instruction.flow = flow_of(dialect, split_off_operands(dialect, copy, &operands));
	instruction.operands = operands;
	if (instruction.flow == FLOW_JUMP || instruction.flow == FLOW_CALL)
		split_off_target(&instruction, operands);
	if (code__is_x86(code) && !instruction.refers)
		find_relative_operand(&instruction);

	if (code->instructions.nr)
		vec__last(&code->instructions).size = start - vec__last(&code->instructions).start;
	vec__push(&code->instructions, instruction);
}

/* Capstone lags behind new extensions, and after one unknown instruction the rest may be misread. */
static void code__seek_second_opinion(struct code *code, const char *style)
{
	struct code other = { code->header, code->bytes, code->size, code->address };

	/* The arena stays one, since the bytes may lie in it. */
	other.text = code->text;
	if (!error__discard(code__run_objdump(&other, "objdump", style)))
		swap(*code, other);
	else
		code->text = other.text;
	vec__exit(&other.instructions);
}

struct error *code__disassemble(struct code *code, const struct annotate_config *config)
{
	const char *style = config->style;

	/* These are the same wish for every object, and only x86 has the choice. */
	if (style && !code__is_x86(code) && (text__equals(style, "intel") || text__equals(style, "att")))
		style = NULL;

	if (config->objdump || !code__run_capstone(code, style))
		TRY(code__run_objdump(code, config->objdump ?: "objdump", style));
	else if (code->nr_undecoded)
		code__seek_second_opinion(code, style);

	vec__for_each(instruction, &code->instructions) {
		if (instruction->refers == REFERS_TO_DATA)
			instruction->referred += code->address + instruction->start + instruction->size;
	}
	return NULL;
}

void code__exit(struct code *code)
{
	vec__exit(&code->instructions);
	arena__exit(&code->text);
}

static int compare_to_instruction(const void *start, const void *item)
{
	const struct instruction *instruction = item;
	u64 wanted = *(const u64 *)start;

	return wanted < instruction->start ? -1 : wanted - instruction->start >= instruction->size;
}

u32 code__find(const struct code *code, u64 start)
{
	const struct instruction *found = bsearch(&start, code->instructions.at, code->instructions.nr,
						  sizeof(*found), compare_to_instruction);

	return found ? (u32)(found - code->instructions.at) : NO_INSTRUCTION;
}
