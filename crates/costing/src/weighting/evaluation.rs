//! The result of a profile for each distinct kind of edge.

use wayline_graph::{
    AttributesId, BitSet, Direction, DirectionalAttributes, EdgeId, Flags, Id, Interrupted, Mode,
    RoadClass, SlopeModel, Speed, StringId, TagSetId, Weights,
};

use super::Weighting;
use super::rules::{RuleIndex, RuleInput, SlopeClass};
use crate::modes::bike::CLIMBING_POWER_W;
use crate::profile::{Effects, Key};
use crate::properties::WayProperties;
use crate::tags::maxspeed::parse_speed_limit_kmh;
use crate::tags::{NO_SPEED_LIMIT, Tags, VehicleAccess, parse_road_class};
use crate::way::evaluate_way;

/// Everything that a profile can tell about an edge. A map has far fewer of these than edges.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct EdgeKind {
    pub tag_set: TagSetId,
    /// A name that the rules treat like the edge's own.
    name: StringId,
    /// The attributes in the base weights, if the network has those.
    base_attributes: AttributesId,
    area_mask: u64,
    /// The minimum and the maximum class of its slopes.
    slope_classes: [SlopeClass; 2],
}

/// The result of a profile for one [`EdgeKind`].
pub struct Evaluation {
    /// `None` if the network has base weights.
    pub properties: Option<WayProperties>,
    /// The forward and the backward outcome for each slope class, from `first_slope_class`.
    pub outcomes: Vec<[Outcome; 2]>,
    pub first_slope_class: SlopeClass,
    pub matched_rules: BitSet<'static, usize>,
}

/// The result of a profile for one direction and one slope class.
#[derive(Clone, Copy)]
pub struct Outcome {
    pub attributes: DirectionalAttributes,
    pub speed: SpeedAdjustment,
}

/// The composition of any sequence of speed effects: replace, multiply, and then cap.
#[derive(Clone, Copy)]
pub struct SpeedAdjustment {
    speed_kmh: Option<f64>,
    factor: f64,
    max_kmh: f64,
}

impl SpeedAdjustment {
    const NONE: Self = Self { speed_kmh: None, factor: 1.0, max_kmh: f64::INFINITY };

    fn append(&mut self, effects: &Effects) {
        if effects.speed_kmh.is_some() {
            *self = Self { speed_kmh: effects.speed_kmh, ..Self::NONE };
        }
        // The bounds keep a product of many factors finite and positive.
        let factor = effects.speed_factor.unwrap_or(1.0);
        self.factor = (self.factor * factor).clamp(1e-100, 1e100);
        self.max_kmh = (self.max_kmh * factor).min(effects.max_speed_kmh.unwrap_or(f64::INFINITY));
    }

    /// Returns the speed that replaces `base_kmh`, or `None` if it is unchanged.
    #[inline]
    pub fn apply(&self, base_kmh: f64) -> Option<f64> {
        let kmh = (self.speed_kmh.unwrap_or(base_kmh) * self.factor).min(self.max_kmh);
        (kmh != base_kmh).then(|| kmh.clamp(Speed::MIN_KMH, Speed::MAX_KMH.max(base_kmh)))
    }
}

/// Evaluates a profile on single edges.
pub struct EdgeEvaluator<'a> {
    pub weighting: &'a Weighting<'a>,
    /// The new weights, of which only the areas and the top speed are read.
    weights: &'a Weights<'a>,
    pub rules: RuleIndex<'a>,
    /// For each string, a name that the rules treat alike. Empty if no rule tests names.
    names: Vec<StringId>,
}

impl<'a> EdgeEvaluator<'a> {
    pub fn new(
        weighting: &'a Weighting<'a>,
        weights: &'a Weights<'a>,
    ) -> Result<Self, Interrupted> {
        let Weighting { network, profile, interrupt, .. } = *weighting;
        let rules = RuleIndex::new(profile, &network.roads.tags.sets, interrupt)?;
        Ok(Self { weighting, weights, names: rules.group_names(&network.roads, interrupt)?, rules })
    }

    #[inline]
    pub fn get_kind(&self, edge: EdgeId) -> EdgeKind {
        let network = self.weighting.network;
        let (roads, way) = (&network.roads, network.roads.edges[edge].way);
        let [mut min_class, mut max_class] = [SlopeClass::MAX, 0];
        self.rules.visit_slope_classes(roads, edge, |class| {
            (min_class, max_class) = (min_class.min(class), max_class.max(class))
        });
        EdgeKind {
            slope_classes: [min_class, max_class],
            tag_set: roads.tags.ways.get(way),
            name: if self.names.is_empty() {
                StringId(0)
            } else {
                self.names[roads.ways.get(way).name.index()]
            },
            base_attributes: (network.get_base_weights())
                .map_or(AttributesId(0), |base| base.edges[edge].attributes),
            area_mask: self.weights.areas.get_mask(edge),
        }
    }

    /// Evaluates an edge of `kind`, whose tags are `tags`.
    pub fn evaluate(&self, kind: &EdgeKind, tags: &Tags<'_>) -> Evaluation {
        let Self { weighting, weights, rules, .. } = self;
        let Weighting { network, profile, .. } = **weighting;
        let (roads, context) = (&network.roads, weighting.get_context());
        let (properties, attributes, min_access) = match network.get_base_weights() {
            Some(base_weights) => {
                let attributes = base_weights.attributes[kind.base_attributes];
                (None, attributes, attributes.map(|direction| direction.access()))
            }
            None => {
                let class = parse_road_class(tags).expect("a stored way has a class");
                let properties = evaluate_way(profile, &context, tags, class);
                (Some(properties), properties.to_attributes(), properties.min_access)
            }
        };

        let EdgeKind {
            tag_set,
            name,
            area_mask,
            slope_classes: [first_slope_class, last_slope_class],
            ..
        } = *kind;
        let failed = rules
            .test_input(roads, &RuleInput { tag_set, tags, name, attributes, area_mask, context });
        let mut matched_rules = BitSet::default();
        let mut compute_outcome = |direction: Direction, slope_class| {
            let (mut attributes, mut speed, mut cost_factor) =
                (attributes[direction as usize], SpeedAdjustment::NONE, 1.0);
            let mut has_speed_for_slope = false;
            for (index, rule) in rules.iter_matches(&failed, direction, slope_class) {
                matched_rules.insert(index);
                speed.append(&rule.effects);
                if rule.effects.speed_kmh.is_some() {
                    has_speed_for_slope =
                        rule.when.iter().any(|condition| condition.key == Key::SlopePercent);
                }
                cost_factor =
                    (cost_factor * rule.effects.cost_factor.unwrap_or(1.0)).clamp(1e-30, 1e30);
                if let Some(access) = rule.effects.access {
                    attributes.access = access.max(min_access[direction as usize]) as u8;
                }
            }
            attributes.rule_cost_factor = cost_factor as f32;
            speed.max_kmh = speed.max_kmh.min(weights.get_top_speed_kmh(&attributes));
            let vehicle_access = match &properties {
                Some(properties) => properties.directions[direction as usize].vehicle_access,
                None => VehicleAccess::parse(tags, Some(direction), &context),
            };
            if vehicle_access.access > attributes.access() {
                (attributes.access, attributes.limit) =
                    (vehicle_access.access as u8, vehicle_access.limit);
            }
            if self.has_slope_model(&attributes) && !has_speed_for_slope {
                // Base weights have a speed for each edge, which replaces this one.
                let base_kmh = properties.map_or(1.0, |properties| {
                    properties.directions[direction as usize].speed_kmh()
                });
                // The properties of a line layer are not OSM tags.
                let limit_kmh = properties.and_then(|_| parse_speed_limit_kmh(tags, direction));
                let is_riding =
                    context.mode == Mode::Bike && !attributes.flags.contains(Flags::PUSHED);
                attributes.slope_model = SlopeModel {
                    level_kmh: speed.apply(base_kmh).unwrap_or(base_kmh) as f32,
                    max_kmh: speed.max_kmh.min(limit_kmh.unwrap_or(NO_SPEED_LIMIT)) as f32,
                    climbing_power_w: if is_riding {
                        profile.climbing_power_w.unwrap_or(CLIMBING_POWER_W) as f32
                    } else {
                        0.0
                    },
                };
            }
            Outcome { attributes, speed }
        };
        let outcomes = (first_slope_class..=last_slope_class)
            .map(|class| Direction::BOTH.map(|direction| compute_outcome(direction, class)));
        Evaluation { properties, outcomes: outcomes.collect(), first_slope_class, matched_rules }
    }

    /// Whether a bike or a walker has elevation data for a road. The speed on steps already includes their climb.
    fn has_slope_model(&self, attributes: &DirectionalAttributes) -> bool {
        let (network, class) = (self.weighting.network, attributes.class());
        network.roads.elevations.is_some()
            && network.metadata.mode != Mode::Car
            && !class.is_ferry_or_shuttle()
            && !matches!(class, RoadClass::Steps | RoadClass::Elevator)
    }
}
