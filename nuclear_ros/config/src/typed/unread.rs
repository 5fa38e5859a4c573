//! Finds unknown keys where serde names no fields: under `flatten`, and in tagged enums.
//!
//! A key is suspect if it is not there when the struct is written out again. That is also true of
//! an alias or a skipped field, so the struct is then offered nonsense under it. If it takes that
//! as well, nothing reads the key.

use super::Fault;
use crate::Value;
use crate::tree::{Content, Entries, Node};
use std::collections::HashSet;

/// Each trial reads the whole tree again. A struct has few aliases, but a map whose keys are
/// rewritten (`0x10` as `16`) makes a suspect of every one.
const MAX_TRIALS: usize = 64;

pub(super) struct Search<'a> {
    root: &'a Node,
    accepts: &'a dyn Fn(&Node) -> bool,
    /// The positions of the entries and items that lead to the node being searched.
    path: Vec<usize>,
    cleared: HashSet<&'a str>,
}

impl<'a> Search<'a> {
    pub(super) fn run(
        root: &'a Node,
        typed: &Value,
        accepts: &'a dyn Fn(&Node) -> bool,
    ) -> Result<(), Fault> {
        let (path, cleared) = Default::default();
        Self {
            root,
            accepts,
            path,
            cleared,
        }
        .search(root, typed)
    }

    fn search(&mut self, written: &'a Node, typed: &Value) -> Result<(), Fault> {
        match (&written.content, typed) {
            (Content::List(items), Value::List(typed)) => {
                for (index, (item, typed)) in items.iter().zip(typed).enumerate() {
                    let found = self.inside(index, |this| this.search(item, typed));
                    found.map_err(|fault| fault.under(&format!("[{index}]")))?;
                }
                Ok(())
            }
            (Content::Map(entries), Value::Map(typed)) => self.search_map(entries, typed),
            _ => Ok(()),
        }
    }

    fn search_map(&mut self, entries: &'a Entries, typed: &[(String, Value)]) -> Result<(), Fault> {
        let mut is_kept = vec![false; entries.len()];
        // Keys below this layer may be left over from a variant that it has replaced.
        let mut chosen_at = None;
        for (key, value) in typed {
            if let Some((index, _, node)) = entries.get_full(key) {
                is_kept[index] = true;
                if typed.len() == 1 || matches!(value, Value::String(_)) {
                    chosen_at = chosen_at.max(Some(node.origin.rank()));
                }
                let found = self.inside(index, |this| this.search(node, value));
                found.map_err(|fault| fault.under(key))?;
            }
        }
        for (index, (key, node)) in entries.iter().enumerate() {
            let is_suspect = !is_kept[index] && Some(node.origin.rank()) >= chosen_at;
            if is_suspect
                && self.cleared.len() < MAX_TRIALS
                && self.cleared.insert(key)
                && self.inside(index, |this| this.takes_anything())
            {
                let known = typed.iter().map(|(key, _)| key.as_str());
                return Err(Fault::unknown_key(key, node, known));
            }
        }
        Ok(())
    }

    fn inside<T>(&mut self, index: usize, look: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push(index);
        let result = look(self);
        self.path.pop();
        result
    }

    /// No ordinary type takes both text and a list.
    fn takes_anything(&self) -> bool {
        let nonsense = [Content::Quoted("?".to_owned()), Content::List(Vec::new())];
        nonsense.into_iter().all(|content| {
            let mut trial = self.root.clone();
            let node = self
                .path
                .iter()
                .fold(&mut trial, |node, &index| match &mut node.content {
                    Content::List(items) => &mut items[index],
                    Content::Map(entries) => &mut entries[index],
                    _ => unreachable!("the path was taken through this tree"),
                });
            node.content = content;
            (self.accepts)(&trial)
        })
    }
}
