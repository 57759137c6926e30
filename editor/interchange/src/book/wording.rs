//! Conditions and effects as a producer would say them. All that it gives is plain text.

use std::collections::HashMap;

use throughline_schemas::Project;
use throughline_schemas::content::{Condition, Declarations, Effect, Quest};
use throughline_schemas::expression::{self, Form, Operator, Syntax};
use throughline_schemas::summary::summary;

use super::title;

pub struct Wording<'a> {
    quests: HashMap<&'a str, &'a str>,
    items: HashMap<&'a str, &'a str>,
}

/// `knows_too_much` and `knowsTooMuch` are “knows too much”.
fn quoted(id: &str) -> String {
    format!("“{}”", title(id).to_lowercase())
}

impl<'a> Wording<'a> {
    pub fn new(project: &'a Project) -> Self {
        let items = project.all::<Declarations>().flat_map(|(_, declarations)| &declarations.items);
        Self {
            quests: project.all::<Quest>().map(|(_, quest)| (&*quest.id, &*quest.title)).collect(),
            items: items.map(|item| (&*item.id, &*item.name)).collect(),
        }
    }

    pub fn quest(&self, id: &str) -> String {
        self.quests.get(id).filter(|name| !name.is_empty()).map_or_else(|| title(id), |name| (*name).into())
    }

    fn item(&self, id: &str) -> String {
        self.items.get(id).filter(|name| !name.is_empty()).map_or_else(|| title(id), |name| (*name).into())
    }

    fn items(&self, id: &str, count: u32) -> String {
        if count == 1 { self.item(id) } else { format!("{count} × {}", self.item(id)) }
    }

    pub fn condition(&self, condition: &Condition) -> String {
        self.claim(condition, true)
    }

    /// That a condition holds, or that it does not.
    fn claim(&self, condition: &Condition, holds: bool) -> String {
        let (is, has) = if holds { ("is", "has") } else { ("is not", "does not have") };
        match condition {
            Condition::Expression(text) => match expression::parse(&text.0) {
                Ok(syntax) => self.test(&syntax, holds),
                Err(_) => text.0.clone(),
            },
            Condition::Not(inner) => self.claim(inner, !holds),
            Condition::All(parts) | Condition::Any(parts) => {
                let is_compound = |part: &str| part.contains(" and ") || part.contains(" or ");
                let parts = parts.iter().map(|part| self.claim(part, holds));
                let parts =
                    Vec::from_iter(parts.map(|part| if is_compound(&part) { format!("({part})") } else { part }));
                parts.join(if matches!(condition, Condition::All(_)) == holds { " and " } else { " or " })
            }
            Condition::HasTag(tag) => format!("{} is {holds}", quoted(tag)),
            Condition::HasItem { item, count } => format!("the player {has} {}", self.items(item, *count)),
            Condition::QuestAt { quest, node } => format!("“{}” {is} at {}", self.quest(quest), quoted(node)),
            Condition::QuestIs { quest, status } if holds => format!("“{}” {}", self.quest(quest), status.words()),
            Condition::QuestIs { .. } => format!("it is not so that {}", self.claim(condition, true)),
            Condition::DoorLocked(door) => format!("the door {} {is} locked", quoted(door)),
            Condition::Holding(object) => format!("the player {is} holding {}", quoted(object)),
            Condition::InLevel(level) => format!("the player {is} in {}", quoted(level)),
            Condition::IsShown(object) => format!("{} {is} there", quoted(object)),
            other if holds => lowered(&summary(other)),
            other => format!("not {}", lowered(&summary(other))),
        }
    }

    fn test(&self, syntax: &Syntax, holds: bool) -> String {
        match &syntax.form {
            Form::Not(inner) => self.test(inner, !holds),
            Form::Binary(operator @ (Operator::And | Operator::Or), sides) => {
                let side = |side: &Syntax| match &side.form {
                    Form::Binary(other @ (Operator::And | Operator::Or), _) if other != operator => {
                        format!("({})", self.test(side, holds))
                    }
                    Form::Not(inner) if matches!(inner.form, Form::Binary(Operator::And | Operator::Or, _)) => {
                        format!("({})", self.test(side, holds))
                    }
                    _ => self.test(side, holds),
                };
                let word = if (*operator == Operator::And) == holds { "and" } else { "or" };
                format!("{} {word} {}", side(&sides[0]), side(&sides[1]))
            }
            Form::Binary(operator, sides) if let Some(words) = comparison(*operator, holds) => {
                match (&sides[0].form, operator, &sides[1].form) {
                    (_, Operator::Equal | Operator::NotEqual, Form::Bool(truth)) => {
                        self.test(&sides[0], (*truth == (*operator == Operator::Equal)) == holds)
                    }
                    (_, Operator::Greater, Form::Int(0)) if let Some(("visits", scene)) = call_on_id(&sides[0]) => {
                        format!("the scene “{}” has {}been played", title(scene), if holds { "" } else { "not " })
                    }
                    _ => format!("{} {words} {}", self.value(&sides[0]), self.value(&sides[1])),
                }
            }
            _ => match call_on_id(syntax) {
                Some(("has_tag", tag)) => self.claim(&Condition::HasTag(tag.into()), holds),
                Some(("has_item", item)) => self.claim(&Condition::HasItem { item: item.into(), count: 1 }, holds),
                Some(("in_level", level)) => self.claim(&Condition::InLevel(level.into()), holds),
                Some(("is_shown", object)) => self.claim(&Condition::IsShown(object.into()), holds),
                _ => format!("{} is {holds}", self.value(syntax)),
            },
        }
    }

    fn value(&self, syntax: &Syntax) -> String {
        match &syntax.form {
            Form::Bool(truth) => truth.to_string(),
            Form::Int(number) => number.to_string(),
            Form::Number(number) => number.to_string(),
            Form::Text(text) => format!("“{text}”"),
            Form::Name(name) => quoted(name),
            Form::Case { enumeration, case } => format!("{} of {}", quoted(case.text), quoted(enumeration.text)),
            Form::Negate(inner) => format!("−{}", self.operand(inner)),
            Form::Binary(operator, sides) if let Some(sign) = arithmetic(*operator) => {
                format!("{} {sign} {}", self.operand(&sides[0]), self.operand(&sides[1]))
            }
            Form::Not(_) | Form::Binary(..) => format!("whether {}", self.test(syntax, true)),
            Form::Call { function, arguments } => match call_on_id(syntax) {
                Some(("item_count", item)) => format!("the player's count of {}", self.item(item)),
                Some(("progress", quest)) => format!("the number of tasks done in “{}”", self.quest(quest)),
                Some(("visits" | "plays", scene)) => {
                    format!("the number of times that “{}” has been played", title(scene))
                }
                _ if let ("dice", [sides]) = (function.text, &arguments[..]) => {
                    format!("a roll from 1 to {}", self.value(sides))
                }
                _ => format!(
                    "{}({})",
                    function.text,
                    Vec::from_iter(arguments.iter().map(|it| self.value(it))).join(", ")
                ),
            },
        }
    }

    fn operand(&self, syntax: &Syntax) -> String {
        if matches!(syntax.form, Form::Binary(..)) { format!("({})", self.value(syntax)) } else { self.value(syntax) }
    }

    pub fn effect(&self, effect: &Effect) -> String {
        let all = |effects: &[Effect]| Vec::from_iter(effects.iter().map(|it| self.effect(it))).join("; ");
        match effect {
            Effect::SetVariable { variable, to } => match expression::parse(&to.0) {
                Ok(syntax) => self.assignment(variable, &syntax),
                Err(_) => format!("{} becomes {}", quoted(variable), to.0),
            },
            Effect::AddTag(tag) => format!("{} becomes true", quoted(tag)),
            Effect::RemoveTag(tag) => format!("{} becomes false", quoted(tag)),
            Effect::GiveItem { item, count, amount: None } => format!("the player gets {}", self.items(item, *count)),
            Effect::TakeItem { item, count, amount: None } => format!("the player loses {}", self.items(item, *count)),
            Effect::RaiseSignal(signal) => format!("{} happens", quoted(signal)),
            Effect::StartQuest(quest) => format!("the quest “{}” starts", self.quest(quest)),
            Effect::FailQuest(quest) => format!("the quest “{}” fails", self.quest(quest)),
            Effect::AbandonQuest(quest) => format!("the quest “{}” is abandoned", self.quest(quest)),
            Effect::Talk(scene) => format!("the scene “{}” starts", title(scene)),
            Effect::Remark(scene) => format!("the remark “{}” plays", title(scene)),
            Effect::EndTalk => "the conversation ends".into(),
            Effect::EndGame(ending) => format!("the game ends: {}", quoted(ending)),
            Effect::LockDoor(door) => format!("the door {} locks", quoted(door)),
            Effect::UnlockDoor(door) => format!("the door {} unlocks", quoted(door)),
            Effect::RunTimeline { timeline, then, .. } if then.is_empty() => {
                format!("the timeline {} plays", quoted(timeline))
            }
            Effect::RunTimeline { timeline, then, .. } => {
                format!("the timeline {} plays, and then {}", quoted(timeline), all(then))
            }
            Effect::After { delay, effects } => format!("after {delay}, {}", all(effects)),
            Effect::If { condition, then, otherwise } if otherwise.is_empty() => {
                format!("if {}, {}", self.condition(condition), all(then))
            }
            Effect::If { condition, then, otherwise } => {
                format!("if {}, {}; otherwise {}", self.condition(condition), all(then), all(otherwise))
            }
            other => lowered(&summary(other)),
        }
    }

    fn assignment(&self, variable: &str, to: &Syntax) -> String {
        match &to.form {
            Form::Binary(operator @ (Operator::Add | Operator::Subtract), sides)
                if sides[0].form == Form::Name(variable) && matches!(sides[1].form, Form::Int(_) | Form::Number(_)) =>
            {
                let way = if *operator == Operator::Add { "up" } else { "down" };
                format!("{} goes {way} by {}", quoted(variable), self.value(&sides[1]))
            }
            _ => format!("{} becomes {}", quoted(variable), self.value(to)),
        }
    }
}

fn lowered(sentence: &str) -> String {
    let mut letters = sentence.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

/// The function and the id of a call such as `has_item(key)`.
fn call_on_id<'s>(syntax: &Syntax<'s>) -> Option<(&'s str, &'s str)> {
    let Form::Call { function, arguments } = &syntax.form else { return None };
    let [Syntax { form: Form::Name(id), .. }] = arguments[..] else { return None };
    Some((function.text, id))
}

fn comparison(operator: Operator, holds: bool) -> Option<&'static str> {
    let (so, not_so) = match operator {
        Operator::Equal => ("is", "is not"),
        Operator::NotEqual => ("is not", "is"),
        Operator::Less => ("is less than", "is at least"),
        Operator::LessOrEqual => ("is at most", "is more than"),
        Operator::Greater => ("is more than", "is at most"),
        Operator::GreaterOrEqual => ("is at least", "is less than"),
        _ => return None,
    };
    Some(if holds { so } else { not_so })
}

fn arithmetic(operator: Operator) -> Option<&'static str> {
    Some(match operator {
        Operator::Add => "+",
        Operator::Subtract => "−",
        Operator::Multiply => "×",
        Operator::Divide => "÷",
        Operator::Remainder => "modulo",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use throughline_schemas::content::Expression;

    use super::*;

    #[test]
    fn an_expression_is_said_in_words_that_mean_the_same() {
        let project = Project::load([("d.ron", r#"Declarations(id: "d", items: [(id: "cap", name: "Glowcap")])"#)]);
        for (typed, said) in [
            ("catSecured == false and gold >= 3", "“cat secured” is false and “gold” is at least 3"),
            ("not (met or gold < 2)", "“met” is false and “gold” is at least 2"),
            ("a and not (b and c)", "“a” is true and (“b” is false or “c” is false)"),
            ("not has_item(cap) or met != true", "the player does not have Glowcap or “met” is false"),
            ("not (visits(inn) > 0)", "the scene “Inn” has not been played"),
            ("(a + 1) * 2 == dice(6)", "(“a” + 1) × 2 is a roll from 1 to 6"),
        ] {
            assert_eq!(Wording::new(&project).condition(&Condition::Expression(Expression(typed.into()))), said);
        }
    }
}
