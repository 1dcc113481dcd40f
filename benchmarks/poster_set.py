"""How the time and the size of a set's PDF grow from 20 pages to 200."""

import time
from itertools import cycle, islice

from benchmarks.contact_sheet import POSTS
from emphasis_core import Emphasizer
from emphasis_core.poster.design import make_design
from emphasis_core.poster.poster import set_poster
from emphasis_core.poster.sets import write_set


def main() -> None:
    documents, design = list(Emphasizer.load().pipe(POSTS[:20])), make_design("dusk", "square")

    def seconds(pages: int) -> float:
        started = time.process_time()
        posters = (set_poster(d, design) for d in islice(cycle(documents), pages))
        size = len(write_set(posters, "pdf"))
        taken = time.process_time() - started
        print(f"{pages} pages: {taken:.2f} s, {size / 1000:.0f} kB")
        return taken

    write_set((set_poster(d, design) for d in documents), "pdf")  # Loads and caches.
    few = seconds(20)
    print(f"Ten times the pages take {seconds(200) / few:.1f} times as long.")


if __name__ == "__main__":
    main()
