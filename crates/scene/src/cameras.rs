//! Gives each camera a name by which it can be chosen.

use crate::Scene;
use std::collections::{HashMap, HashSet};

impl Scene {
    /// The first camera of each name keeps it. A later one takes its node's name, or else the name with `-2`, `-3` and
    /// so on. One without a name goes by its number, unless that is another's name.
    ///
    /// A camera is also chosen by its number or by its node's name, so a new name is never one that means another camera.
    pub fn name_cameras(&mut self) {
        let Scene { cameras, nodes, .. } = self;
        // Names become file names, which may not differ by case alone.
        let mut taken: HashSet<String> = cameras.iter().map(|camera| camera.name.to_lowercase()).collect();
        let node_name = |node: usize| nodes[node].name.chars().take(256).collect::<String>();
        let mut first_on = HashMap::new();
        for (number, camera) in cameras.iter().enumerate() {
            first_on.entry(node_name(camera.node)).or_insert(number);
        }
        let mut counts = HashMap::<String, usize>::new();
        for (number, camera) in cameras.iter_mut().enumerate() {
            let count = counts.entry(camera.name.clone()).or_default();
            let keeps = if camera.name.is_empty() { !taken.contains(&number.to_string()) } else { *count == 0 };
            *count = (*count).max(1);
            if keeps {
                continue;
            }
            let stem = if camera.name.is_empty() { "camera" } else { &camera.name };
            let mut name = node_name(camera.node);
            while matches!(&*name, "" | "all")
                || name.parse::<usize>().is_ok()
                || first_on.get(&name).is_some_and(|&first| first != number)
                || !taken.insert(name.to_lowercase())
            {
                *count += 1;
                name = format!("{stem}-{count}");
            }
            camera.name = name;
        }
    }
}
