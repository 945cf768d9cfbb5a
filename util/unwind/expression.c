// SPDX-License-Identifier: GPL-2.0
#include "util/unwind/expression.h"

#include <dwarf.h>

#define STACK_SIZE 32
#define MAX_STEPS 256 /* an expression can jump backwards */
#define BRANCH_SIZE 3

struct evaluator {
	const struct unwind_state *state;
	u64 cfa;
	u64 stack[STACK_SIZE];
	size_t depth;
	enum evaluation outcome;
};

static void evaluator__push(struct evaluator *self, u64 value)
{
	if (self->depth < STACK_SIZE)
		self->stack[self->depth++] = unwind_state__wrap(self->state, value);
	else
		self->outcome = NOT_EVALUATED;
}

static u64 evaluator__peek(struct evaluator *self, u64 from_top)
{
	if (from_top < self->depth)
		return self->stack[self->depth - 1 - from_top];
	self->outcome = NOT_EVALUATED;
	return 0;
}

static u64 evaluator__pop(struct evaluator *self)
{
	u64 value = evaluator__peek(self, 0);

	self->depth -= self->depth > 0;
	return value;
}

static void evaluator__push_reg(struct evaluator *self, u64 reg, u64 offset)
{
	u64 value;

	if (unwind_state__get(self->state, reg, &value))
		evaluator__push(self, value + offset);
	else
		self->outcome = NOT_EVALUATED;
}

static void evaluator__load(struct evaluator *self)
{
	u64 value;

	if (unwind_state__load(self->state, evaluator__pop(self), &value))
		evaluator__push(self, value);
	else
		self->outcome = BEYOND_DUMP;
}

static bool combine(u8 atom, u64 a, u64 b, u64 *result)
{
	/* clang-format off */
	switch (atom) {
	case DW_OP_plus:  *result = a + b; break;
	case DW_OP_minus: *result = a - b; break;
	case DW_OP_mul:   *result = a * b; break;
	case DW_OP_and:   *result = a & b; break;
	case DW_OP_or:    *result = a | b; break;
	case DW_OP_xor:   *result = a ^ b; break;
	case DW_OP_shl:   *result = b < 64 ? a << b : 0; break;
	case DW_OP_shr:   *result = b < 64 ? a >> b : 0; break;
	case DW_OP_shra:  *result = (s64)a >> min(b, 63); break;
	case DW_OP_eq:    *result = a == b; break;
	case DW_OP_ne:    *result = a != b; break;
	case DW_OP_lt:    *result = (s64)a < (s64)b; break;
	case DW_OP_le:    *result = (s64)a <= (s64)b; break;
	case DW_OP_gt:    *result = (s64)a > (s64)b; break;
	case DW_OP_ge:    *result = (s64)a >= (s64)b; break;
	default: return false;
	}
	/* clang-format on */
	return true;
}

static void evaluator__binary(struct evaluator *self, u8 atom)
{
	u64 top = evaluator__pop(self), second = evaluator__pop(self), result;

	if (atom == DW_OP_swap) {
		evaluator__push(self, top);
		evaluator__push(self, second);
	} else if (combine(atom, second, top, &result)) {
		evaluator__push(self, result);
	} else {
		self->outcome = NOT_EVALUATED;
	}
}

static void evaluator__step(struct evaluator *self, const Dwarf_Op *op)
{
	switch (op->atom) {
	case DW_OP_lit0 ... DW_OP_lit31:
		return evaluator__push(self, op->atom - DW_OP_lit0);
	case DW_OP_const1u ... DW_OP_consts:
		return evaluator__push(self, op->number);
	case DW_OP_breg0 ... DW_OP_breg31:
		return evaluator__push_reg(self, op->atom - DW_OP_breg0, op->number);
	case DW_OP_bregx:
		return evaluator__push_reg(self, op->number, op->number2);
	case DW_OP_call_frame_cfa:
		return evaluator__push(self, self->cfa);
	case DW_OP_dup:
		return evaluator__push(self, evaluator__peek(self, 0));
	case DW_OP_over:
		return evaluator__push(self, evaluator__peek(self, 1));
	case DW_OP_pick:
		return evaluator__push(self, evaluator__peek(self, op->number));
	case DW_OP_drop:
		evaluator__pop(self);
		return;
	case DW_OP_deref:
		return evaluator__load(self);
	case DW_OP_plus_uconst:
		return evaluator__push(self, evaluator__pop(self) + op->number);
	case DW_OP_neg:
		return evaluator__push(self, -evaluator__pop(self));
	case DW_OP_not:
		return evaluator__push(self, ~evaluator__pop(self));
	case DW_OP_nop:
		return;
	default:
		return evaluator__binary(self, op->atom);
	}
}

/* The index of the operation that a branch leads to. Any other target ends the expression. */
static size_t expression__target(const struct expression *expression, const Dwarf_Op *branch)
{
	u64 offset = branch->offset + BRANCH_SIZE + (s16)branch->number;
	size_t index = 0;

	while (index < expression->nr && expression->ops[index].offset != offset)
		index++;
	return index;
}

enum evaluation expression__evaluate(const struct expression *expression, const struct unwind_state *state,
				     u64 cfa, u64 *result)
{
	struct evaluator self = { .state = state, .cfa = cfa };

	for (size_t next = 0, nr_steps = 0; next < expression->nr; nr_steps++) {
		const Dwarf_Op *op = &expression->ops[next++];

		if (op->atom != DW_OP_skip && op->atom != DW_OP_bra)
			evaluator__step(&self, op);
		else if (op->atom == DW_OP_skip || evaluator__pop(&self))
			next = expression__target(expression, op);

		if (self.outcome != EVALUATED)
			return self.outcome;
		if (nr_steps == MAX_STEPS)
			return NOT_EVALUATED;
	}
	*result = evaluator__pop(&self);
	return self.outcome;
}
