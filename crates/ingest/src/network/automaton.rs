//! An automaton that tracks a path's progress through turn restrictions.
//!
//! It is an Aho-Corasick automaton whose alphabet is the directed edges. A state is the longest
//! suffix of the path that is a prefix of some [`RestrictionPath`], so restrictions may overlap and
//! chain.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use wayline_graph::{DirectedEdge, TooLarge};

use super::restrictions::{RestrictionPath, StoredRule};

/// The maximum number of states, far more than the planet's restrictions need.
const MAX_STATES: usize = 1 << 24;
/// The maximum number of distinct rules for the turns after one prefix. Real ones have a few.
const MAX_RULES_PER_STATE: usize = 512;

/// A state of the [`Automaton`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct State(usize);

impl State {
    /// The state of a path that is inside no restriction.
    pub const ROOT: Self = Self(0);
}

/// A trie node: a prefix of one or more restriction paths.
#[derive(Default)]
struct Prefix {
    /// The last edge of the prefix.
    edge: DirectedEdge,
    length: usize,
    /// The state of the longest proper suffix of this prefix.
    failure_link: State,
    /// The edges that must not follow this prefix.
    banned: Vec<(DirectedEdge, StoredRule)>,
    /// If not empty, the next edge must be one of these. Two `only_*` restrictions on one approach
    /// permit either turn.
    mandatory: Vec<(DirectedEdge, StoredRule)>,
    /// Whether any rule in `mandatory` is conditional, so that the weights decide for all of them.
    has_conditional_mandate: bool,
}

pub struct Automaton {
    prefixes: Vec<Prefix>,
    children: FxHashMap<(State, DirectedEdge), State>,
}

impl Automaton {
    pub fn new(restrictions: &[RestrictionPath]) -> Result<Self, TooLarge> {
        let edge_count = restrictions.iter().map(|restriction| restriction.edges.len()).sum();
        TooLarge::check_count("edges in turn restrictions", edge_count, MAX_STATES)?;
        let mut automaton =
            Self { prefixes: vec![Prefix::default()], children: FxHashMap::default() };
        // Insert breadth-first, so that every failure link's target exists before it is needed.
        let mut pending: VecDeque<_> =
            restrictions.iter().map(|restriction| (State::ROOT, restriction)).collect();
        while let Some((state, restriction)) = pending.pop_front() {
            let [edge, next, ref rest @ ..] =
                restriction.edges[automaton.prefixes[state.0].length..]
            else {
                continue;
            };
            let state = automaton.get_or_insert_child(state, edge);
            let prefix = &mut automaton.prefixes[state.0];
            let rule = restriction.rule;
            prefix.has_conditional_mandate |= rule.is_mandatory && rule.is_conditional;
            let next_edges =
                if rule.is_mandatory { &mut prefix.mandatory } else { &mut prefix.banned };
            // Duplicates would slow every later search of the list.
            let is_duplicate = |&(edge, other): &(_, StoredRule)| {
                edge == next && (other == rule || !other.is_conditional)
            };
            if (rule.is_mandatory || rest.is_empty()) && !next_edges.iter().any(is_duplicate) {
                TooLarge::check_count(
                    "turn restrictions on one approach",
                    next_edges.len() + 1,
                    MAX_RULES_PER_STATE,
                )?;
                next_edges.push((next, rule));
            }
            pending.push_back((state, restriction));
        }
        Ok(automaton)
    }

    /// Returns the trie child of `parent` for `edge`, and creates it if necessary.
    fn get_or_insert_child(&mut self, parent: State, edge: DirectedEdge) -> State {
        if let Some(&child) = self.children.get(&(parent, edge)) {
            return child;
        }
        let Prefix { length, failure_link, .. } = self.prefixes[parent.0];
        let failure_link =
            if parent == State::ROOT { parent } else { self.advance(failure_link, edge) };
        let child = State(self.prefixes.len());
        self.prefixes.push(Prefix { edge, length: length + 1, failure_link, ..Prefix::default() });
        self.children.insert((parent, edge), child);
        child
    }

    /// Returns the state after travelling `edge` from `state`.
    pub fn advance(&self, state: State, edge: DirectedEdge) -> State {
        let child = self
            .iter_suffix_states(state)
            .chain([State::ROOT])
            .find_map(|suffix_state| self.children.get(&(suffix_state, edge)));
        child.copied().unwrap_or(State::ROOT)
    }

    /// Returns whether `edge` may be travelled next from `state`, by some vehicle at some time.
    pub fn allows(&self, state: State, edge: DirectedEdge) -> bool {
        self.iter_suffix_states(state).all(|suffix_state| {
            let Prefix { banned, mandatory, has_conditional_mandate, .. } =
                &self.prefixes[suffix_state.0];
            !banned.iter().any(|&(other, rule)| other == edge && !rule.is_conditional)
                && (mandatory.is_empty()
                    || *has_conditional_mandate
                    || mandatory.iter().any(|&(other, _)| other == edge))
        })
    }

    /// Yields each rule that decides whether the [allowed](Self::allows) `edge` may follow `state`,
    /// with whether the rule requires that turn.
    pub fn iter_conditional_rules(
        &self,
        state: State,
        edge: DirectedEdge,
    ) -> impl Iterator<Item = (StoredRule, bool)> {
        self.iter_suffix_states(state).flat_map(move |suffix_state| {
            let Prefix { banned, mandatory, has_conditional_mandate, .. } =
                &self.prefixes[suffix_state.0];
            let bans = banned.iter().filter(move |&&(other, _)| other == edge);
            let mandates = mandatory.iter().filter(|_| *has_conditional_mandate);
            bans.chain(mandates)
                .map(move |&(other, rule)| (rule, rule.is_mandatory && other == edge))
        })
    }

    /// Returns the states whose prefix has more than one edge, each with its last edge, sorted by
    /// edge. Each needs a duplicated vertex in the search graph.
    pub fn collect_via_states(&self) -> Vec<(DirectedEdge, State)> {
        let multi_edge_prefixes =
            self.prefixes.iter().enumerate().filter(|(_, prefix)| prefix.length > 1);
        let mut via_states: Vec<_> =
            multi_edge_prefixes.map(|(state, prefix)| (prefix.edge, State(state))).collect();
        via_states.sort_unstable();
        via_states
    }

    /// Iterates over `state` and its chain of failure links, excluding [`State::ROOT`].
    fn iter_suffix_states(&self, state: State) -> impl Iterator<Item = State> {
        std::iter::successors(Some(state), |state| Some(self.prefixes[state.0].failure_link))
            .take_while(|&state| state != State::ROOT)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns whether the last edge of `path` violates a restriction, by testing each at every
    /// offset.
    fn violates_restriction(restrictions: &[RestrictionPath], path: &[DirectedEdge]) -> bool {
        (0..path.len() - 1).any(|start| {
            let (suffix, prefix) = (&path[start..], &path[start..path.len() - 1]);
            let mut active_mandatory = restrictions
                .iter()
                .filter(|restriction| {
                    restriction.rule.is_mandatory
                        && restriction.edges.len() >= suffix.len()
                        && restriction.edges.starts_with(prefix)
                })
                .peekable();
            restrictions
                .iter()
                .any(|restriction| !restriction.rule.is_mandatory && restriction.edges == suffix)
                || active_mandatory.peek().is_some()
                    && !active_mandatory.any(|restriction| restriction.edges.starts_with(suffix))
        })
    }

    #[test]
    fn matches_brute_force_search() {
        for seed in 0..300 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut generate_edges = |count: std::ops::Range<usize>| -> Vec<_> {
                (0..rng.usize(count)).map(|_| DirectedEdge(rng.u32(..3))).collect()
            };
            let restrictions: Vec<_> = (0..5)
                .map(|index| RestrictionPath {
                    edges: generate_edges(2..6),
                    rule: StoredRule { is_mandatory: index < seed % 3, ..StoredRule::default() },
                })
                .collect();
            let (automaton, path) =
                (Automaton::new(&restrictions).unwrap(), generate_edges(40..41));
            let mut state = State::ROOT;
            for (index, &edge) in path.iter().enumerate() {
                assert_eq!(
                    automaton.allows(state, edge),
                    !violates_restriction(&restrictions, &path[..=index]),
                    "seed {seed}"
                );
                state = automaton.advance(state, edge);
            }
        }
    }
}
