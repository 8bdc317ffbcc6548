"""Count single pages and pairs, by walking the sessions that hold each page."""

from trodden.mining.kernel.layout import Found, Index, Ints, Longs, Rows, report, span


def count_pages(sessions: Rows, counts: Longs, last_seen: Ints) -> int:
    for session in range(len(sessions.starts) - 1):
        for page in sessions.values[span(sessions, session)]:
            counts[page] += last_seen[page] != session
            last_seen[page] = session
    return 0


def list_sessions(sessions: Rows, rank: Ints, into: Rows, ends: Longs, lengths: Longs) -> int:
    """List the sessions of each page that has a rank, and count such pages in each session."""
    for session in range(len(sessions.starts) - 1):
        for number in sessions.values[span(sessions, session)]:
            page = rank[number]
            if page < 0:
                continue
            if ends[page] == into.starts[page] or into.values[ends[page] - 1] != session:
                into.values[ends[page]] = session
                ends[page] += 1
                lengths[session] += 1
    return 0


def list_pages(index: Index, ends: Longs) -> int:
    """Turn the sessions of each page into the pages of each session, which come out sorted."""
    for page in range(len(index.sessions_of.starts) - 1):
        for session in index.sessions_of.values[span(index.sessions_of, page)]:
            index.pages_of.values[ends[session]] = page
            ends[session] += 1
    return 0


def find_pairs(
    first: int, last: int, index: Index, links: Rows, least: int, found: Found, scratch: Ints
) -> int:
    """For each root, the later pages that share `least` sessions with it, or one and a link."""
    tally, linked, pages, counts = scratch[0], scratch[1], scratch[2], scratch[3]
    for root in range(first, last):
        met = 0
        for session in index.sessions_of.values[span(index.sessions_of, root)]:
            place = index.pages_of.starts[session + 1] - 1
            while index.pages_of.values[place] != root:
                page = index.pages_of.values[place]
                pages[met] = page
                met += tally[page] == 0
                tally[page] += 1
                place -= 1
        for page in links.values[span(links, root)]:
            linked[page] = root + 1
        kept = 0
        for page in pages[:met]:
            pages[kept], counts[kept] = page, tally[page]
            kept += (tally[page] >= least) | (linked[page] == root + 1)
            tally[page] = 0
        report(found, root, pages[:kept], counts[:kept])
    return 0
