// SPDX-License-Identifier: GPL-2.0
#include "util/runtime/jvm/layout.h"

#define OLDEST_VERSION 11
#define NEWEST_VERSION 21
#define MAX_ENTRIES 8192
#define MAX_NAME_LENGTH 64

#define FIELD(member, type, name)                               \
	{                                                       \
		offsetof(struct jvm_layout, member), type, name \
	}
#define SIZE(member, type) FIELD(member, type, "")

/* A member with several rows has moved between versions. */
static const struct wanted {
	size_t member;
	const char *type, *name;
} wanted[] = {
	FIELD(version_address, "Abstract_VM_Version", "_vm_major_version"),
	FIELD(heaps_address, "CodeCache", "_heaps"),
	FIELD(call_stub_return_address, "StubRoutines", "_call_stub_return_address"),
	FIELD(array_length, "GrowableArrayBase", "_len"),
	FIELD(array_length, "GenericGrowableArray", "_len"),
	FIELD(array_data, "GrowableArray<int>", "_data"),
	FIELD(heap_memory, "CodeHeap", "_memory"),
	FIELD(heap_segment_map, "CodeHeap", "_segmap"),
	FIELD(heap_segment_shift, "CodeHeap", "_log2_segment_size"),
	FIELD(space_start, "VirtualSpace", "_low_boundary"),
	FIELD(space_limit, "VirtualSpace", "_high_boundary"),
	SIZE(block_size, "HeapBlock"),
	FIELD(block_is_used, "HeapBlock::Header", "_used"),
	FIELD(blob_name, "CodeBlob", "_name"),
	FIELD(blob_size, "CodeBlob", "_size"),
	FIELD(blob_frame_size, "CodeBlob", "_frame_size"),
	FIELD(blob_code, "CodeBlob", "_code_begin"),
	FIELD(nmethod_method, "CompiledMethod", "_method"),
	FIELD(nmethod_id, "nmethod", "_compile_id"),
	FIELD(nmethod_entry, "nmethod", "_verified_entry_point"),
	FIELD(nmethod_osr_entry, "nmethod", "_osr_entry_point"),
	FIELD(nmethod_stubs, "nmethod", "_stub_offset"),
	FIELD(nmethod_metadata, "nmethod", "_metadata_offset"),
	FIELD(nmethod_scopes, "CompiledMethod", "_scopes_data_begin"),
	FIELD(nmethod_pcs, "nmethod", "_scopes_pcs_offset"),
	FIELD(nmethod_pcs_end, "nmethod", "_dependencies_offset"),
	FIELD(nmethod_deopt, "CompiledMethod", "_deopt_handler_begin"),
	FIELD(nmethod_deopt_mh, "CompiledMethod", "_deopt_mh_handler_begin"),
	FIELD(nmethod_original_pc, "nmethod", "_orig_pc_offset"),
	SIZE(pc_size, "PcDesc"),
	FIELD(pc_offset, "PcDesc", "_pc_offset"),
	FIELD(pc_scope, "PcDesc", "_scope_decode_offset"),
	FIELD(method_const, "Method", "_constMethod"),
	SIZE(const_size, "ConstMethod"),
	FIELD(const_pool, "ConstMethod", "_constants"),
	FIELD(const_flags, "ConstMethod", "_flags"),
	FIELD(const_flags, "ConstMethod", "_flags._flags"),
	FIELD(const_code_size, "ConstMethod", "_code_size"),
	FIELD(const_name, "ConstMethod", "_name_index"),
	SIZE(pool_size, "ConstantPool"),
	FIELD(pool_holder, "ConstantPool", "_pool_holder"),
	FIELD(pool_source_file, "ConstantPool", "_source_file_name_index"),
	FIELD(class_name, "Klass", "_name"),
	FIELD(class_source_file, "InstanceKlass", "_source_file_name_index"),
	FIELD(symbol_length, "Symbol", "_length"),
	FIELD(symbol_body, "Symbol", "_body"),
};

struct table_reader {
	struct runtime_image *image;
	u64 bias;
	struct remote *remote;
	struct jvm_layout *layout;
	u64 found; /* a bit for each member */
};

static u64 member__bit(size_t member)
{
	return BIT(member / sizeof(u64));
}

static u64 table_reader__variable(struct table_reader *reader, const char *name)
{
	char *symbol __free = xasprintf("gHotSpotVM%s", name);

	return remote__u64(reader->remote, runtime_image__symbol(reader->image, symbol) + reader->bias);
}

static void table_reader__take(struct table_reader *reader, u64 type_address, u64 name_address, u64 value)
{
	char type[MAX_NAME_LENGTH], name[MAX_NAME_LENGTH];

	remote__string(reader->remote, type_address, type, sizeof(type));
	remote__string(reader->remote, name_address, name, sizeof(name));
	array__for_each(row, wanted) {
		if (text__equals(row->type, type) && text__equals(row->name, name)) {
			memcpy((u8 *)reader->layout + row->member, &value, sizeof(value));
			reader->found |= member__bit(row->member);
		}
	}
}

static void table_reader__read_fields(struct table_reader *reader)
{
	u64 entry = table_reader__variable(reader, "Structs");
	u64 stride = table_reader__variable(reader, "StructEntryArrayStride");
	u64 type = table_reader__variable(reader, "StructEntryTypeNameOffset");
	u64 name = table_reader__variable(reader, "StructEntryFieldNameOffset");
	u64 is_static = table_reader__variable(reader, "StructEntryIsStaticOffset");
	u64 offset = table_reader__variable(reader, "StructEntryOffsetOffset");
	u64 address = table_reader__variable(reader, "StructEntryAddressOffset");
	struct remote *remote = reader->remote;

	for (int i = 0; stride && i < MAX_ENTRIES && remote__u64(remote, entry + type); i++, entry += stride)
		table_reader__take(
			reader, remote__u64(remote, entry + type), remote__u64(remote, entry + name),
			remote__u64(remote,
				    entry + (remote__s32(remote, entry + is_static) ? address : offset)));
}

static void table_reader__read_sizes(struct table_reader *reader)
{
	u64 entry = table_reader__variable(reader, "Types");
	u64 stride = table_reader__variable(reader, "TypeEntryArrayStride");
	u64 type = table_reader__variable(reader, "TypeEntryTypeNameOffset");
	u64 size = table_reader__variable(reader, "TypeEntrySizeOffset");
	struct remote *remote = reader->remote;

	for (int i = 0; stride && i < MAX_ENTRIES && remote__u64(remote, entry + type); i++, entry += stride)
		table_reader__take(reader, remote__u64(remote, entry + type), 0,
				   remote__u64(remote, entry + size));
}

struct error *jvm_layout__read(struct jvm_layout *layout, struct runtime_image *image, u64 bias,
			       struct remote *remote)
{
	struct table_reader reader = { image, bias, remote, layout };

	*layout = (struct jvm_layout){};
	if (!runtime_image__symbol(image, "gHotSpotVMStructs"))
		return error__new("it is not HotSpot");
	table_reader__read_fields(&reader);
	if (!remote__u64(remote, layout->call_stub_return_address))
		return NULL;
	layout->version = remote__s32(remote, layout->version_address);
	if (remote->refusal) {
		layout->version = 0;
		return NULL;
	}
	if (layout->version < OLDEST_VERSION || layout->version > NEWEST_VERSION)
		return error__hint(error__new("version %d is not supported", layout->version),
				   "The versions %d to %d are.", OLDEST_VERSION, NEWEST_VERSION);

	table_reader__read_sizes(&reader);
	if (layout->pool_source_file || layout->class_source_file)
		reader.found |= member__bit(offsetof(struct jvm_layout, pool_source_file)) |
				member__bit(offsetof(struct jvm_layout, class_source_file));
	array__for_each(row, wanted) {
		if (!(reader.found & member__bit(row->member)) && !remote->refusal)
			return error__new("version %d does not export %s::%s", layout->version, row->type,
					  row->name);
	}
	return NULL;
}
