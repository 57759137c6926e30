//! Tells `Mae: Hello` from narration that happens to have a colon.

use throughline_schemas::phrase::is_speaker;

use super::syntax::Segment;

/// The speaker, which may be nothing, and what they say.
pub fn split(segments: &[Segment]) -> (&[Segment], Vec<Segment>) {
    let mut open = 0;
    let colon = segments.iter().position(|segment| {
        open += i32::from(matches!(segment, Segment::Sign('['))) - i32::from(matches!(segment, Segment::Sign(']')));
        open == 0 && matches!(segment, Segment::Sign(':'))
    });
    let Some(colon) = colon.filter(|colon| is_speaker(&sketch(&segments[..*colon]), &sketch(&segments[colon + 1..])))
    else {
        return (&[], segments.to_vec());
    };
    let mut said = segments[colon + 1..].to_vec();
    if let Some(Segment::Text(first)) = said.first_mut() {
        *first = first.trim_start().into();
    }
    (&segments[..colon], said)
}

/// The text, with a capital for each expression.
fn sketch(segments: &[Segment]) -> String {
    let sketch = |segment: &Segment| match segment {
        Segment::Text(text) => text.clone(),
        Segment::Sign(sign) => sign.to_string(),
        Segment::Value(_) => "X".into(),
    };
    segments.iter().map(sketch).collect()
}
