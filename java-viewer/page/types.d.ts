// What the viewer sends to the page. docs/reference.md describes the agent's tables.

/// <reference types="uplot" />

type Figure = number | null;
type RegionCounts = Record<string, number>;
type Named = { name: string; samples: number };

interface JavaThread { tid: number; name: string; selected: boolean; samples: number; regions: RegionCounts | null }
interface HotSpot {
    class?: string; field?: string; region?: number; samples: number; writes: number;
    threads: Named[]; pools: Named[]; methods: Named[];
}
interface Evidence { holder?: string | null; holders?: string[] | null; part?: string | null }
interface Finding {
    kind: string; summary: string; evidence: Evidence; action: string;
    severity?: 'critical' | 'warning' | 'info'; confidence: string; effect: number; regions: number[] | null;
    /** The viewer adds these: whether it only says why there is no advice on placement, and its evidence in words. */
    footnote: boolean; facts: { label: string; lines: string[] }[];
}
interface Pin {
    thread: string; method: string | null; held_ms: number; longest_ms: number; count: number;
    holding: boolean; regions: number[] | null;
}

interface Holder {
    name: string; kind: string; retained_bytes: number; retained_objects: number; native_bytes: number; loaders?: number;
    within: string | null; path: string[]; classes: { name: string; bytes: number }[]; regions: number[];
    growth_bytes_per_s: Figure; application?: boolean; instances?: number; entries?: Figure; largest_instance_bytes?: Figure;
    mapped_bytes?: number; deflaters?: number; inflaters?: number; pool?: string | null; through?: string | null;
    sites?: AllocationSite[];
}
interface AllocationSite { class: string; bytes_per_s: number; humongous: boolean; stack: string[] }
interface PauseGroup { kind: string; cause: string | null; count: number; pause_ms: Figure; longest_ms: Figure }

/** The reference matrix, cut to a bounded size by MatrixSummary.java. */
interface References {
    cells: number;
    /** Triples of source, target and count: every cell, or the strongest of each region. */
    edges: number[];
    /** The strongest pairs of all, in the same form; only if `edges` lacks some cells. */
    strongest?: number[];
    /** For each region, how many regions point into it, and how many it points to. */
    sources: number[];
    targets: number[];
    /** The regions that have references. `bin` of them in a row share one row and column of `grid`. */
    axis: number[];
    bin: number;
    grid: number[];
}

/** The parts of a frame. One that has not changed is the same object as in the frame before. */
interface Parts {
    kinds?: string[];
    flags?: number[];
    used?: Figure[];
    live?: Figure[];
    references?: References;
    jvm?: { pid: number; version: string; collector: string; max_heap_bytes: Figure; main: string | null; state: string; out_of_memory: boolean; tested?: boolean };
    verdict?: { state: string; summary: string; action: string | null; kind: string | null; holder: string | null; evidence: Evidence | null; watched_ms: Figure };
    fate?: Fate;
    out_of_memory?: { kind?: string; message?: string | null; timestamp_ms: Figure; thread: string | null; stack: string[] | null; omitted_frames?: number };
    collector?: { lost: { span_ms: number; share: number; longest_ms: number } | null };
    agent?: { version: string; cpu_ms: Figure; memory_bytes?: number; peak_memory_bytes?: number; options: Record<string, string> };
    features?: Record<string, { available: boolean; reason: string | null }>;
    heap?: {
        region_bytes: number; joined: number; used_bytes: Figure; used_quality: string; committed_bytes: Figure;
        live_bytes: Figure; live_quality: string; humongous_waste_bytes: Figure; pauses: Figure; pause_ms: Figure;
        soft_bytes?: Figure; doubtful_bytes?: Figure; used_after_collection_bytes?: Figure; allocation_bytes_per_s?: Figure;
        allocation_quality?: string; pauses_since?: string; known_flags: string[]; known_status: string[];
    };
    scan?: {
        number: number; timestamp_ms: number; quality: string; requested: boolean; objects: number;
        pause_ms: number; duration_ms: number; memory_bytes: Figure; workers: Record<string, unknown>[];
    };
    scan_plan?: { predicted_pause_ms: Figure; pause_limit_ms: Figure; reason: string | null; survey_reason?: string | null; surveying: boolean };
    matrix?: { quality: string; timestamp_ms: Figure; reached_bytes: Figure; used_bytes: Figure };
    classes?: { name: string; objects: number; bytes: number; loaders?: number }[];
    holders?: Holder[];
    /** From HolderTree.java: the holder that each one is drawn below, and how many of `holding.shared` come first. */
    nesting?: { above: (string | null)[]; folded?: string[]; leading: number };
    holding?: {
        timestamp_ms: Figure; quality: string; live_bytes: number; unheld_bytes: number;
        shared: { names: string[]; bytes: number }[]; omitted: string | null;
    };
    history?: { timestamps_ms: number[]; live_bytes: Figure[]; holders?: Record<string, Figure[]>; classes?: Record<string, Figure[]> };
    memory?: {
        timestamp_ms: number; resident_bytes: number; limit_bytes: Figure; container_used_bytes: Figure; threads: number; thread_limit?: Figure;
        parts: { name: string; resident_bytes: Figure; limit_bytes: Figure; growth_bytes_per_s: Figure; trend: string }[];
    };
    memory_history?: MemoryHistory;
    waste?: Waste[];
    waste_survey?: {
        measuring: boolean; failure: string | null; timestamp_ms: Figure; quality: string | null; live_bytes: Figure;
        bytes: Figure; deduplication_bytes: Figure; partial: boolean | null;
    };
    collections?: PauseGroup[];
    allocations?: AllocationSite[];
    allocation_sampling?: { active: boolean; timestamp_ms: Figure; duration_ms: Figure; samples: number; bytes_per_s?: Figure };
    region_classes?: Record<string, { name: string; bytes: number }[]>;
    humongous?: { region: number; class: string; bytes: number; waste_bytes: number }[];
    threads?: JavaThread[];
    selection?: { pattern: string; matched: number; near_names: string[] | null };
    sampling?: {
        requested_hz: Figure; achieved_hz: Figure; window_ms: number; samples: number; heap_samples: number; yield: Figure;
        automatic?: boolean; ended_samples?: number; ended_threads?: number;
    };
    hot?: { fields: HotSpot[]; classes: HotSpot[]; regions: HotSpot[] };
    pins?: Pin[];
    natives?: { method: string; calls: number; total_ms: number; regions: RegionCounts | null }[];
    advice?: Finding[];
    placement?: {
        nodes: number[]; region_nodes: Figure[] | null;
        table: { region: number; present: Figure; advised: number | string | null }[] | null;
    };
}

/** A frame as it travels: the names of its parts with their ids. */
interface PackedFrame { point: Point; timestamp: number; status: string[]; parts: Record<string, number> }
/** Its time is a place on the timeline, which never runs backwards; ages count from its timestamp. It is `present` while it is a running JVM's newest. */
interface Frame extends Parts { time: number; timestamp: number; point: Point; status: string[]; present: boolean }

/** One point of the timeline. The times in each phase are running totals in ms, and so are the counts of collections. */
type Point = [
    time: number, used: Figure, live: Figure, recent: Figure, collectionSet: Figure,
    marking: number, evacuating: number, updating: number, pause: number, collectionsByCause: number[],
];

type JvmState = 'running' | 'idle' | 'suspended' | 'unknown' | 'exited' | 'ended' | 'stopped';

/** From Fate.java: what had become of the JVM at a frame. */
interface Fate { state: JvmState | 'saved'; message?: string }

interface SourceState {
    state: JvmState | 'recording' | 'failed' | 'disconnected';
    message?: string | null;
    controllable: boolean;
    /** Of a scan asked for now, whichever frame is shown. */
    predicted_pause_ms?: Figure;
}

/** The frame at or before a time (the newest for null), or its neighbour. */
interface Position { at: number | null; step: -1 | 0 | 1 }

interface Reply {
    frame: PackedFrame;
    /** Gzipped JSON in base 64 by id, for at least the parts that the page lacks. */
    parts: Record<number, string>;
    /** The points after the page's last; or all of them, with another edition. */
    timeline: { edition: number; points: Point[]; causes: string[] };
    source: SourceState;
}

/** What a report carries. */
interface Archive { frames: PackedFrame[]; parts: Record<number, string>; points: Point[]; causes: string[]; source: SourceState }

type Feed = (position: Position, have: number[], since: number, edition: number) => Promise<Reply>;

/** What the page can ask of the agent. */
type Action = 'scan' | 'holders' | 'allocations' | 'accesses' | 'threads';

/** What the user has picked in a panel and whether all its rows and levels are wanted; the region that is held; the panel's width. */
interface Choice { chosen: string | null; search: string; all: boolean; deep: boolean; region: number | null; width: number }

/** The regions of a chosen row; with what they waste, or the references between the two of them, if that is the point. `none` says why there is no region. */
interface Lit { regions: number[]; none?: string; waste?: number; edge?: import('./frame.js').Edge }

/** A tab. */
interface Question { title: string; asks: string; tiles(frame: Frame): Node[]; panels: Panel[] }

/** One section of a tab. It is left out while it renders nothing. */
interface Panel {
    name: string;
    untitled?: boolean;
    render(frame: Frame, choice: Choice): (Node | string | null)[];
    lit?(frame: Frame, key: string): Lit;
}

/** A cell of the icicle. The keys are those of the rows in the tree's panel, and the root's is empty. */
interface Branch {
    key: string; name: string; size: number; children: Branch[]; parent: Branch | null;
    /** A class for its colour, and the same in words. */
    look?: string; remark?: string;
}

interface Tree {
    panel: string;
    root: Branch;
    /** How good and how old it is. */
    note: string;
    format(size: number): string;
}

interface LegendEntry { label: string; colour?: string; ramp?: string[]; end?: string }

/** One way to colour the map. */
interface Colouring {
    /** The colour of a region, or null where the figure is unknown. */
    colour(region: number): string | null;
    /** How much of the cell is solid, from 0 to 1; all of it without this. */
    level?(region: number): number;
    /** The colour of the rest of the cell, where that is not a tint of its own. */
    rest?(region: number): string | null;
    legend: LegendEntry[];
    note?: string;
}

interface Waste { kind: string; field: string; via: string | null; bytes: number; objects: number; cure: string }

interface MemoryHistory { timestamps_ms: number[]; parts: Record<string, Figure[]> }
