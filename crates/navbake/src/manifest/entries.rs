//! The keys of a level's portals and areas.

use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::place::Place;
use super::schema::Point;
use crate::error::Refusal;
use crate::settings::keys::set;
use crate::{Area, BakeError, CustomPortal, Level, Settings};

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "a [[level.portal]] table")]
pub(super) struct PortalEntry {
    pub(super) name: Spanned<String>,
    action: String,
    pub(super) from: Spanned<Place>,
    pub(super) to: Spanned<Place>,
    cost: Option<f32>,
    #[serde(default)]
    two_way: bool,
    #[serde(default)]
    data: u64,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "a [[level.area]] table")]
pub(super) struct AreaEntry {
    pub(super) name: Spanned<String>,
    min: Option<Point>,
    max: Option<Point>,
    #[serde(default)]
    turn: f32,
    object: Option<String>,
    group: Option<String>,
    material: Option<String>,
    cost: Option<f32>,
    #[serde(default)]
    unwalkable: bool,
    #[serde(default)]
    data: u64,
}

impl PortalEntry {
    pub(super) fn portal(&self, level: &Level, settings: &Settings) -> Result<CustomPortal, BakeError> {
        let [from, to] = [&self.from, &self.to].map(|end| end.get_ref().point(level, settings));
        let portal = CustomPortal::new(self.name.get_ref(), &self.action, from?, to?);
        Ok(set(portal.two_way(self.two_way).data(self.data), CustomPortal::cost, self.cost))
    }
}

impl AreaEntry {
    pub(super) fn area(&self) -> Result<Area, BakeError> {
        let name = self.name.get_ref();
        let area = match (self.min, self.max, &self.object, &self.group, &self.material) {
            (Some(min), Some(max), None, None, None) => Area::in_box(name, min.0, max.0),
            (None, None, Some(object), None, None) => Area::of_object(name, object),
            (None, None, None, Some(group), None) => Area::of_group(name, group),
            (None, None, None, None, Some(material)) => Area::of_material(name, material),
            _ => {
                let cause = "it must have just one of: min and max, object, group, material".into();
                return Err(Refusal::Area { name: name.clone(), cause }.into());
            }
        };
        Ok(set(area.turn(self.turn).unwalkable(self.unwalkable).data(self.data), Area::cost, self.cost))
    }
}
