// SPDX-License-Identifier: GPL-2.0
/* Functions in namespaces, classes and other functions, for the tests that read DWARF. It compiles quickly.
 */
#include "inlines.h"

namespace outer
{
namespace inner
{

template <typename Item> class Stack
{
public:
	~Stack()
	{
		while (top)
			pop();
	}

	void push(Item item)
	{
		top = new Node{ item, top };
	}

	Item pop();

	template <typename Visitor> void visit(Visitor visitor) const
	{
		for (const Node *node = top; node; node = node->below)
			visitor(node->item);
	}

private:
	struct Node {
		Item item;
		Node *below;
	} *top = nullptr;
};

template <typename Item> inline Item Stack<Item>::pop()
{
	Node node = *top;

	delete top;
	top = node.below;
	return node.item;
}

__attribute__((noinline)) unsigned long total(const Stack<const char *> &words)
{
	struct Local {
		__attribute__((noinline)) static unsigned long weigh(const char *word)
		{
			return scramble(tally_text(word));
		}
	};
	tally sums = {};
	auto add = [&](const char *word) __attribute__((noinline))
	{
		tally_add(&sums, Local::weigh(word));
	};

	words.visit([&](const char *word) { add(word); });
	return sums.sum;
}

} // namespace inner
} // namespace outer

int main(int argc, char **argv)
{
	outer::inner::Stack<const char *> words;

	for (int i = 0; i < argc; i++)
		words.push(argv[i]);
	__builtin_printf("%lu\n", outer::inner::total(words));
	return 0;
}
