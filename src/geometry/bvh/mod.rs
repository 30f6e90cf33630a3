//! A bounding volume hierarchy (BVH) over numbered boxes, with eight children to a node, which is
//! edited in place.
//!
//! All items sit at one depth, as in an R-BVH, so no order of edits can unbalance it.

mod boxes;
mod node;

mod thick_ray;

use bevy::math::Rect;
use smallvec::SmallVec;

pub(crate) use self::boxes::Boxes;
use self::node::Entry;
pub(crate) use self::{node::Node, thick_ray::ThickRay};
use super::{
    plane::box_round,
    simd::{WIDTH, lanes},
    slab::Slab,
};

/// Just under one, so that a box which grows least wins, and of those the smallest.
const GIRTH_DISCOUNT: f32 = 0.99;

/// Where an item is.
#[derive(Clone, Copy, Debug, Default)]
enum Home {
    #[default]
    Absent,
    /// At this index in [`Bvh::pending`].
    Pending(u32),
    Node(u32),
}

/// Boxes by number. The numbers should be small: they index a list.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bvh {
    pub nodes: Slab<Node>,
    pub root: Option<u32>,
    homes: Vec<Home>,
    /// New items, which wait for [`Self::settle`] so that many can be packed at once.
    pending: Vec<Entry>,
    settled: usize,
}

impl Bvh {
    /// Adds an item or moves it. A new item is found only after [`Self::settle`].
    pub fn set(&mut self, item: u32, bounds: Rect) {
        if self.homes.len() <= item as usize {
            self.homes.resize(item as usize + 1, Home::Absent);
        }
        match self.homes[item as usize] {
            Home::Absent => {
                self.homes[item as usize] = Home::Pending(self.pending.len() as u32);
                self.pending.push((item, bounds));
            }
            Home::Pending(index) => self.pending[index as usize].1 = bounds,
            Home::Node(id) => {
                let node = &mut self.nodes[id];
                let room = node.bounds();
                if room.union(bounds) == room {
                    node.set(node.lane_of(item), (item, bounds));
                    self.refit(id);
                } else {
                    self.detach(id, item);
                    self.descend((item, bounds));
                }
            }
        }
    }

    pub fn remove(&mut self, item: u32) {
        match self.homes.get_mut(item as usize).map(core::mem::take) {
            None | Some(Home::Absent) => {}
            Some(Home::Pending(index)) => {
                self.pending.swap_remove(index as usize);
                if let Some(&(moved, _)) = self.pending.get(index as usize) {
                    self.homes[moved as usize] = Home::Pending(index);
                }
            }
            Some(Home::Node(id)) => {
                self.settled -= 1;
                self.detach(id, item);
            }
        }
    }

    /// Places the new items: one by one if they are few, or else by packing the whole BVH anew,
    /// which is faster for each item and gives tighter boxes.
    pub fn settle(&mut self) {
        let mut entries = core::mem::take(&mut self.pending);
        // Packing reads every home, even where few items are left in them.
        let repack = entries.len() * 4 > self.settled.max(self.homes.len() / 64);
        self.settled += entries.len();
        if repack {
            for (item, home) in (0..).zip(&self.homes) {
                if let &Home::Node(id) = home {
                    entries.push(self.nodes[id].entry(self.nodes[id].lane_of(item)));
                }
            }
            self.nodes.clear();
            let height = (entries.len() - 1).checked_ilog(WIDTH).unwrap_or(0);
            self.root = Some(self.pack(&mut entries, height as u8));
        } else {
            entries.iter().for_each(|&entry| self.descend(entry));
        }
        entries.clear();
        self.pending = entries;
    }

    pub fn clear(&mut self) {
        self.nodes.clear();
        self.homes.clear();
        self.pending.clear();
        (self.root, self.settled) = (None, 0);
    }

    /// A box round all the items that are settled.
    pub fn bounds(&self) -> Rect {
        self.root.map_or(Rect::EMPTY, |root| self.nodes[root].bounds())
    }

    /// The number of items that are settled.
    pub fn len(&self) -> usize {
        self.settled
    }

    /// Whether `test` holds of any item whose box overlaps or touches `area`.
    pub fn any(&self, area: Rect, mut test: impl FnMut(u32, Rect) -> bool) -> bool {
        self.root.is_some_and(|root| self.any_under(root, area, &mut test))
    }

    /// Visits each item whose box overlaps or touches `area`.
    pub fn for_each(&self, area: Rect, mut visit: impl FnMut(u32, Rect)) {
        self.any(area, |item, bounds| {
            visit(item, bounds);
            false
        });
    }

    /// Visits each item whose box `is_near` picks. It must pick any box that holds one which it picks.
    pub fn for_each_near(&self, is_near: impl Fn(Rect) -> bool, mut visit: impl FnMut(u32)) {
        let mut waiting = SmallVec::<[u32; 32]>::from_iter(self.root);
        while let Some(node) = waiting.pop().map(|id| &self.nodes[id]) {
            for (child, _) in node.entries().filter(|(_, bounds)| is_near(*bounds)) {
                if node.height == 0 { visit(child) } else { waiting.push(child) }
            }
        }
    }

    fn any_under(&self, id: u32, area: Rect, test: &mut impl FnMut(u32, Rect) -> bool) -> bool {
        let node = &self.nodes[id];
        lanes(node.overlaps(area)).any(|lane| match node.entry(lane) {
            (item, bounds) if node.height == 0 => test(item, bounds),
            (child, _) => self.any_under(child, area, test),
        })
    }

    /// Builds a subtree of the given height.
    fn pack(&mut self, entries: &mut [Entry], height: u8) -> u32 {
        let id = self.nodes.insert(Node::new(height));
        self.pack_into(id, entries);
        id
    }

    /// Halves `entries` until each part fits one child of the node `id`.
    fn pack_into(&mut self, id: u32, entries: &mut [Entry]) {
        let height = self.nodes[id].height;
        let capacity = WIDTH.pow(height.into());
        if height == 0 {
            entries.iter().for_each(|&entry| self.adopt(id, entry));
        } else if entries.len() <= capacity {
            let child = self.pack(entries, height - 1);
            self.adopt(id, (child, self.nodes[child].bounds()));
        } else {
            let (low, high) = halve(entries, entries.len().div_ceil(capacity) / 2 * capacity);
            self.pack_into(id, low);
            self.pack_into(id, high);
        }
    }

    /// Takes an item down to the node whose box it widens least.
    fn descend(&mut self, entry: Entry) {
        let mut id = *self.root.get_or_insert_with(|| self.nodes.insert(Node::new(0)));
        while self.nodes[id].height > 0 {
            let cost = |(_, bounds): &Entry| {
                let girth = bounds.size().element_sum();
                bounds.union(entry.1).size().element_sum() - girth * GIRTH_DISCOUNT
            };
            let costs = self.nodes[id].entries().map(|child| (cost(&child), child.0));
            id = costs.min_by(|a, b| a.0.total_cmp(&b.0)).expect("empty nodes are removed").1;
        }
        self.attach(id, entry);
    }

    /// Adds a child to a node, which splits if it is full.
    fn attach(&mut self, id: u32, entry: Entry) {
        let Node { len, height, parent, .. } = self.nodes[id];
        if usize::from(len) < WIDTH {
            self.adopt(id, entry);
            return self.refit(id);
        }
        let mut entries = [entry; WIDTH + 1];
        entries.iter_mut().zip(self.nodes[id].entries()).for_each(|(slot, old)| *slot = old);
        let (low, high) = halve(&mut entries, WIDTH / 2);
        self.nodes[id] = Node { parent, ..Node::new(height) };
        let sibling = self.nodes.insert(Node::new(height));
        low.iter().for_each(|&entry| self.adopt(id, entry));
        high.iter().for_each(|&entry| self.adopt(sibling, entry));

        let parent = parent.unwrap_or_else(|| {
            let root = self.nodes.insert(Node::new(height + 1));
            self.adopt(root, (id, Rect::EMPTY));
            *self.root.insert(root)
        });
        self.refit(id);
        self.attach(parent, (sibling, self.nodes[sibling].bounds()));
    }

    /// Lists a child in a node that has room.
    fn adopt(&mut self, id: u32, entry: Entry) {
        let node = &mut self.nodes[id];
        node.set(node.len.into(), entry);
        node.len += 1;
        match node.height {
            0 => self.homes[entry.0 as usize] = Home::Node(id),
            _ => self.nodes[entry.0].parent = Some(id),
        }
    }

    /// Takes a child out of a node, which goes too if that empties it.
    fn detach(&mut self, id: u32, child: u32) {
        self.nodes[id].remove(child);
        if self.nodes[id].len > 0 {
            return self.refit(id);
        }
        self.nodes.release(id);
        match self.nodes[id].parent {
            Some(parent) => self.detach(parent, id),
            None => self.root = None,
        }
    }

    /// Brings the boxes above a node up to date.
    fn refit(&mut self, mut id: u32) {
        while let Some(parent) = self.nodes[id].parent {
            let entry = (id, self.nodes[id].bounds());
            let lane = self.nodes[parent].lane_of(id);
            if self.nodes[parent].entry(lane) == entry {
                return;
            }
            self.nodes[parent].set(lane, entry);
            id = parent;
        }
    }
}

/// Numbers the boxes from zero.
impl FromIterator<Rect> for Bvh {
    fn from_iter<T: IntoIterator<Item = Rect>>(boxes: T) -> Self {
        let mut bvh = Self { pending: (0..).zip(boxes).collect(), ..Self::default() };
        bvh.homes.resize(bvh.pending.len(), Home::Absent);
        bvh.settle();
        bvh
    }
}

/// Parts the first `count` entries from the rest, along the axis on which they are most spread.
fn halve(entries: &mut [Entry], count: usize) -> (&mut [Entry], &mut [Entry]) {
    let spread = box_round(entries.iter().map(|entry| entry.1.center()));
    // The bits of numbers that are not negative are in the same order as they are.
    let axis = usize::from(spread.width() <= spread.height());
    entries.select_nth_unstable_by_key(count, |(_, Rect { min, max })| {
        (min[axis] + max[axis] - 2.0 * spread.min[axis]).to_bits()
    });
    entries.split_at_mut(count)
}
