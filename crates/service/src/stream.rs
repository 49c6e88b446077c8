//! What the two-way streams share.

use spelld_proto::Options;
use spelld_speller::Speller;

use crate::snapshot::Snapshot;
use crate::{KeepGoing, ServiceError};

/// What a stream keeps between requests: its last speller, for as long as that still applies.
#[derive(Default)]
pub struct StreamState(Option<Prepared>);

struct Prepared {
    snapshot: Snapshot,
    options: Option<Options>,
    speller: Result<Speller, ServiceError>,
}

impl StreamState {
    pub(crate) fn speller(
        &mut self,
        snapshot: &Snapshot,
        options: Option<&Options>,
    ) -> Result<&Speller, ServiceError> {
        self.0
            .take_if(|last| last.options.as_ref() != options || !last.snapshot.is_same(snapshot));
        let prepared = self.0.get_or_insert_with(|| Prepared {
            speller: snapshot.speller(options.unwrap_or(&Options::default())),
            snapshot: snapshot.clone(),
            options: options.cloned(),
        });
        prepared.speller.as_ref().map_err(Clone::clone)
    }
}

pub(crate) fn answer_each<Item, Answer>(
    items: Vec<Item>,
    keep_going: KeepGoing,
    mut answer: impl FnMut(Item) -> Answer,
) -> Result<Vec<Answer>, ServiceError> {
    let mut answers = Vec::with_capacity(items.len());
    for item in items {
        if !keep_going() {
            return Err(ServiceError::Cancelled);
        }
        answers.push(answer(item));
    }
    Ok(answers)
}
