"""The one container of C++ programs, which holds lists, tuples and words."""

import re
from string import Template

from nimber.export.lists.cpp_types import LONGEST

_LIST = Template("""const int END = $end;  // No list reaches this index.

// A list whose copies and slices share its items, and so take constant time. Indexes are as in Python.
template <class T> class List {
    std::shared_ptr<std::vector<T>> items;
    int first = 0, length = 0, step = 1;

public:
    typedef T Item;
    List() {}
    List(std::initializer_list<T> all) : List(std::vector<T>(all)) {}
    List(std::vector<T> all) : items(std::make_shared<std::vector<T>>(std::move(all))) {
        if (items->size() >= std::size_t(END)) refuse("a list is too long");
        length = int(items->size());
    }
    Int size() const { return length; }
    const T& operator[](Int i) const { return (*items)[first + int(i) * step]; }$members
    struct Cursor {
        const List* list;
        int i;
        const T& operator*() const { return (*list)[i]; }
        void operator++() { ++i; }
        bool operator!=(const Cursor& other) const { return i != other.i; }
    };
    Cursor begin() const { return {this, 0}; }
    Cursor end() const { return {this, length}; }
};""")

_MEMBERS = {
    "push": """    void push(const T& item) {  // Only while a new list is filled.
        if (!items) items = std::make_shared<std::vector<T>>();
        if (++length == END) refuse("a list is too long");
        items->push_back(item);
    }""",
    "place": """    Int place(Int i) const {
        if (i < -length || i >= length) refuse("an index is out of range");
        return i < 0 ? i + length : i;
    }""",
    "at": """    T at(Int i) const { return (*this)[place(i)]; }""",
    "slice": """    List slice(Int start, Int stop, Int by = 1) const {
        if (by == 0) refuse("a slice has the step 0");
        const int stride = int(std::max<Int>(-END, std::min<Int>(by, END))), low = stride < 0 ? -1 : 0;
        const auto clip = [&](Int i) {
            return int(i < 0 ? std::max<Int>(i + length, low) : std::min<Int>(i, length + low));
        };
        const int from = clip(start), span = stride < 0 ? from - clip(stop) : clip(stop) - from;
        List part;
        if (span <= 0) return part;
        part.items = items, part.first = first + from * step;
        part.length = (span - 1) / (stride < 0 ? -stride : stride) + 1;
        if (part.length > 1) part.step = step * stride;
        return part;
    }""",
    "copy": """    std::vector<T> copy() const {
        std::vector<T> all;
        all.reserve(length);
        for (const T& item : *this) all.push_back(item);
        return all;
    }""",
}

ORDER = """template <class T> bool operator==(const List<T>& a, const List<T>& b) {
    if (a.size() != b.size()) return false;
    for (int i = 0; i < a.size(); ++i)
        if (!(a[i] == b[i])) return false;
    return true;
}
template <class T> bool operator<(const List<T>& a, const List<T>& b) {
    for (int i = 0; i < a.size() && i < b.size(); ++i)
        if (!(a[i] == b[i])) return a[i] < b[i];
    return a.size() < b.size();
}
template <class T> bool operator!=(const List<T>& a, const List<T>& b) { return !(a == b); }
template <class T> bool operator>(const List<T>& a, const List<T>& b) { return b < a; }
template <class T> bool operator<=(const List<T>& a, const List<T>& b) { return !(b < a); }
template <class T> bool operator>=(const List<T>& a, const List<T>& b) { return !(a < b); }"""


def list_class(code: list[str]) -> str:
    """The container, with the members that `code` calls."""
    called = set(re.findall(r"\.(\w+)\(", "\n".join(code)))
    called |= {"place"} if "at" in called else set()
    members = "".join(f"\n{text}" for name, text in _MEMBERS.items() if name in called)
    return _LIST.substitute(end=LONGEST + 1, members=members)
