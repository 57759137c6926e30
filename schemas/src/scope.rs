//! The names that a prefab or a rule set has for itself. Within it, they come before the project's.

use std::ops::Range;

use crate::Project;
use crate::content::{Asset, Object, Override, PrefabInstance, TypedParameter};
use crate::id::Kind;
use crate::names::{Names, Namespace};
use crate::site::{Site, Step};

/// An id's namespace, and its bytes in some text.
pub(crate) type Mention = (Namespace, Range<usize>);

pub(crate) fn has_parameters(kind: Kind) -> bool {
    matches!(kind, Kind::Prefab | Kind::RuleSet | Kind::Script)
}

pub(crate) fn is_local_to_a_prefab(kind: Kind) -> bool {
    matches!(kind, Kind::Object | Kind::Volume | Kind::SpawnPoint | Kind::NavLink | Kind::Variable)
}

impl Names {
    /// The prefab, the rule set or the script that the record at a site gives arguments to.
    pub fn callee(&self, project: &Project, record: &Site) -> Option<Site> {
        let (kind, id) = project.at(record)?.child(0)?.as_id().filter(|(kind, _)| has_parameters(*kind))?;
        self.site(&kind.into(), id).cloned()
    }

    /// The prefab or the rule set whose names hold at a site. In an override, and in an instance's part, that is the
    /// prefab that the part is from.
    pub fn scope(&self, project: &Project, site: &Site) -> Option<Site> {
        let is_of_a_part = |step: &Step| matches!(step, Step::Field("overrides" | "parts"));
        let Some(depth) = site.path.iter().position(is_of_a_part) else {
            let has_names = matches!(project.assets.get(&site.file)?, Asset::Prefab(_) | Asset::RuleSet(_));
            // A parameter's default is given from outside.
            let is_default = site.path.first() == Some(&"parameters".into());
            return (has_names && !is_default).then(|| site.truncated(0));
        };
        let path = match project.get::<Override>(&site.truncated(depth + 2)) {
            Some(overridden) => overridden.part.split().1,
            None => project.at(&site.truncated(depth + 3))?.identity()?.1.split_once('/')?.1,
        };
        let prefab = self.callee(project, &site.truncated(depth))?;
        self.mentions_within(project, prefab, Kind::Object, path, 0).pop()?.0.owner
    }

    /// The namespace of a scope that has a name, as a kind of id or, with none, as a value in an expression.
    pub fn local(&self, project: &Project, scope: &Site, kind: Option<Kind>, name: &str) -> Option<Namespace> {
        let parameters = Namespace::within(scope, Kind::TypedParameter);
        let parameter = self.site(&parameters, name).and_then(|site| project.get::<TypedParameter>(site));
        if parameter.is_some_and(|it| it.default.can_stand_for(kind)) {
            return Some(parameters);
        }
        let own = Namespace::within(scope, kind.unwrap_or(Kind::Variable));
        self.position(&own, name).map(|_| own)
    }

    /// The names that a scope has for a kind of id or, with none, for values in expressions.
    pub fn local_names(&self, project: &Project, scope: &Site, kind: Option<Kind>) -> Vec<&str> {
        let lists =
            [Kind::TypedParameter, kind.unwrap_or(Kind::Variable)].map(|it| self.all(&Namespace::within(scope, it)));
        let names = lists.into_iter().flatten().map(|it| &*it.name);
        names.filter(|name| self.local(project, scope, kind, name).is_some()).collect()
    }

    /// What each step of a reference names: `chest/lid` is an object, and then a part of that one's prefab.
    pub fn mentions(&self, project: &Project, site: &Site, kind: Kind, text: &str) -> Vec<Mention> {
        if kind.owner().is_some() || kind == Kind::TypedParameter {
            return vec![(self.namespace_of_reference(project, site, kind), 0..text.len())];
        }
        if let [.., Step::Field("overrides"), _, Step::Field("part"), _] = site.path[..] {
            let prefab = self.callee(project, &site.truncated(site.path.len() - 4));
            return prefab.map(|it| self.mentions_within(project, it, kind, text, 0)).unwrap_or_default();
        }
        let first = text.split('/').next().unwrap_or_default();
        let first_kind = if first.len() < text.len() { Kind::Object } else { kind };
        let local = self.scope(project, site).and_then(|scope| self.local(project, &scope, Some(first_kind), first));
        let namespace = local.unwrap_or(first_kind.into());
        let prefab = self.prefab_of(project, &namespace, first).filter(|_| first.len() < text.len());

        let mut mentions = vec![(namespace, 0..first.len())];
        if let Some(prefab) = prefab {
            mentions.extend(self.mentions_within(project, prefab, kind, text, first.len() + 1));
        }
        mentions
    }

    fn mentions_within(
        &self,
        project: &Project,
        mut prefab: Site,
        kind: Kind,
        text: &str,
        from: usize,
    ) -> Vec<Mention> {
        let (mut mentions, mut start) = (Vec::new(), from);
        for name in text[from..].split('/') {
            let range = start..start + name.len();
            start = range.end + 1;
            // The number of a spawner's copy.
            if name.parse::<u32>().is_ok() {
                continue;
            }
            let namespace = Namespace::within(&prefab, if range.end == text.len() { kind } else { Kind::Object });
            let inner = self.prefab_of(project, &namespace, name);
            mentions.push((namespace, range));
            let Some(inner) = inner else { break };
            prefab = inner;
        }
        mentions
    }

    /// The prefab that an object is an instance of.
    pub fn prefab_of(&self, project: &Project, namespace: &Namespace, object: &str) -> Option<Site> {
        let PrefabInstance { prefab, .. } = project.get::<Object>(self.site(namespace, object)?)?.instance()?;
        self.site(&Kind::Prefab.into(), prefab).cloned()
    }
}
