//! Taking instances out of the state and putting them back, so that a search stores each machine's once.

use super::Instance;
use crate::logic::{Key, Logic};
use crate::program::{Compiled, Graph, Ix, State};

/// The instances of a quest or a mission that no timer refers to.
#[doc(hidden)]
#[derive(Clone, Debug, Default)]
pub struct Instances(Vec<Instance>);

impl Instances {
    pub fn states(&self) -> impl Iterator<Item = Ix<State>> {
        self.0.iter().map(|instance| instance.state)
    }
}

impl Logic {
    /// The state of each instance of a machine.
    pub fn states_of(&self, graph: Graph) -> impl Iterator<Item = Ix<State>> {
        self.machines.instances.iter().filter(move |it| it.graph == graph).map(|it| it.state)
    }

    pub fn take_instances(&mut self, graph: Graph) -> Instances {
        Instances(self.machines.instances.extract_if(.., |it| it.graph == graph).collect())
    }

    pub fn put_instances(&mut self, Instances(instances): &Instances) {
        for instance in instances {
            let position = self.instantiate(instance.graph, instance.owner, instance.context.clone());
            let Instance { serial, entered, .. } = self.machines.instances[position];
            self.machines.instances[position] = Instance { serial, entered, ..instance.clone() };
        }
    }

    /// Drops instances by their machine, their state and whether a caller waits for their end.
    pub fn retain_instances(&mut self, keep: impl Fn(Graph, Ix<State>, bool) -> bool) {
        let dropped = self.machines.instances.extract_if(.., |it| !keep(it.graph, it.state, it.then.is_some()));
        for serial in Vec::from_iter(dropped.map(|it| it.serial)) {
            self.cancel_wakes(serial);
        }
    }

    /// As [`Self::key`], for instances that were taken out of it.
    pub fn key_of(&self, program: &Compiled, Instances(instances): &Instances) -> Vec<u8> {
        let mut key = Key::new(program, self);
        for instance in instances {
            instance.key(&mut key);
        }
        key.into_bytes()
    }
}
