// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/kernel-code.h"

#include "util/symbol/state.h"

static const struct kcore *object_state__running_kcore(const struct object_state *state)
{
	struct kernel *kernel = state->facts.kernel;

	if (once__begin(&kernel->running_kcore_opened)) {
		if (kernel__is_running(kernel))
			log__error(state->context->log, LOG_LEVEL_DEBUG,
				   kcore__open(RUNNING_KCORE, &kernel->running_kcore));
		once__end(&kernel->running_kcore_opened);
	}
	return kernel->running_kcore;
}

bool object__read_running_code(struct object *object, u64 offset, void *to, size_t len, GElf_Ehdr *header)
{
	struct object_state *state = object__state(object);
	const struct elf_file *recorded = state->context->recorded_kcore;
	const struct kcore *running;
	size_t available;
	u64 address;

	if (!object__is_in_kernel(object))
		return false;
	if (recorded) {
		const u8 *bytes = elf_file__bytes_at(recorded, offset, &available);

		*header = recorded->header;
		return bytes && available >= len && memcpy(to, bytes, len);
	}

	/* An image of the kernel has the names of its data too, and does not depend on who asks. */
	if (object->kind == OBJECT_KERNEL && object_state__main_file(state))
		return false;
	running = object_state__running_kcore(state);
	if (!running || !object_state__find_running_address(state, offset, &address))
		return false;
	*header = running->header;
	return kcore__read(running, address, to, len);
}

const struct symbol *object__find_kernel_symbol(struct object *object, u64 address)
{
	struct symbol_context *context = object__state(object)->context;
	struct object *nearest = NULL;
	u64 nearest_start = 0;

	pthread_mutex_lock(&context->kernel_objects_lock);
	vec__for_each(candidate, &context->kernel_objects) {
		u64 start = object__state(*candidate)->facts.start;

		if (start <= address && start >= nearest_start) {
			nearest = *candidate;
			nearest_start = start;
		}
	}
	pthread_mutex_unlock(&context->kernel_objects_lock);
	return nearest ? object_state__find_symbol(object__state(nearest), address) : NULL;
}
