//! Places boxes on pages. No box may be larger than a page.

/// Where a box lies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PackedRect {
    pub page: usize,
    pub x: u32,
    pub y: u32,
}

/// Boxes on pages, each page just large enough.
#[derive(Debug)]
pub(crate) struct Packing {
    pub placements: Vec<PackedRect>,
    pub pages: Vec<[u32; 2]>,
}

/// How many widths are tried for a sheet of one page.
const TRIES: u32 = 16;

/// How much more area is worth keeping frames in their order, in which a person can read the sheet.
const ORDER_IS_WORTH: f64 = 1.1;

impl Packing {
    fn area(&self) -> u64 {
        self.pages.iter().map(|&[w, h]| u64::from(w) * u64::from(h)).sum()
    }
}

/// In rows: in the order given where that costs little, and otherwise tallest first.
pub(crate) fn tight(boxes: &[[u32; 2]], side: u32) -> Packing {
    let mut order: Vec<usize> = (0..boxes.len()).collect();
    let in_order = compact(boxes, &order, side);
    order.sort_by_key(|&index| std::cmp::Reverse(boxes[index][1]));
    let sorted = compact(boxes, &order, side);
    let cheap = in_order.area() as f64 <= ORDER_IS_WORTH * sorted.area() as f64;
    if cheap && in_order.pages.len() <= sorted.pages.len() { in_order } else { sorted }
}

/// What fits one page gets the least area among shapes near a square.
fn compact(boxes: &[[u32; 2]], order: &[usize], side: u32) -> Packing {
    let packed = |width| rows(boxes, order.iter().map(|&index| (index, false)), [width, side]);
    let area: u64 = boxes.iter().map(|&[w, h]| u64::from(w) * u64::from(h)).sum();
    let widest = boxes.iter().map(|[w, _]| *w).max().unwrap_or(0);
    let square = area.isqrt().clamp(widest.into(), side.into()) as u32;
    let widths = (0..TRIES).map(|step| square + square * step / (2 * TRIES)).filter(|width| *width < side);
    let single = widths.map(packed).filter(|packing| packing.pages.len() == 1);
    single.min_by_key(Packing::area).unwrap_or_else(|| packed(side))
}

/// Equal cells in order, where each run begins a row.
pub(crate) fn grid(cell: [u32; 2], runs: &[usize], side: u32) -> Packing {
    let starts = runs.iter().flat_map(|&length| (0..length).map(|index| index == 0));
    rows(&vec![cell; runs.iter().sum()], starts.enumerate(), [side; 2])
}

/// `order` gives each box's index, and whether it must begin a row.
fn rows(boxes: &[[u32; 2]], order: impl Iterator<Item = (usize, bool)>, [width, height]: [u32; 2]) -> Packing {
    let mut packing = Packing { placements: vec![PackedRect::default(); boxes.len()], pages: vec![[0; 2]] };
    let mut next = PackedRect::default();
    for (index, begins_row) in order {
        let [w, h] = boxes[index];
        if begins_row || next.x + w > width {
            (next.x, next.y) = (0, packing.pages[next.page][1]);
        }
        if next.y + h > height {
            next = PackedRect { page: next.page + 1, x: 0, y: 0 };
            packing.pages.push([0; 2]);
        }
        packing.placements[index] = next;
        next.x += w;
        let page = &mut packing.pages[next.page];
        *page = [page[0].max(next.x), page[1].max(next.y + h)];
    }
    packing
}
