//! A copy in memory of a file of words, kept in step with it.
//!
//! While the file's stamp is the one last seen, an edit need not read it. If another process has
//! only appended, only its rows are parsed. So adding a word costs the same however long the list.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::time::Duration;

use spelld_input::{Entry, Mark};
use spelld_watch::{Stamp, Watch};

use super::disk::Locked;
use super::{WordFile, WordFileError, rows};

/// How long an edit waits for a person's editor to finish saving.
const PATIENCE: Duration = Duration::from_secs(2);

pub struct WordList {
    file: WordFile,
    /// Of the file that `bytes` were read from or written to.
    stamp: Option<Stamp>,
    /// Whether the file's name is known to be on disk.
    is_name_synced: bool,
    bytes: Vec<u8>,
    /// Of two rows for one word, the later counts.
    marks: BTreeMap<String, Mark>,
    changes: Changes,
}

/// How a list has changed.
pub enum Changes {
    /// It has these new words, if any.
    Added(Vec<Entry>),
    /// In some other way.
    Other,
}

/// A change to be made to a list.
#[derive(Default)]
pub struct Edit {
    /// Words whose rows go.
    pub deleted: BTreeSet<String>,
    /// Words that get a new row, which hides them if they have a mark.
    pub written: BTreeMap<String, Mark>,
}

impl Edit {
    pub fn adding(list: &WordList, words: Vec<String>) -> Self {
        let mut edit = Self::default();
        for word in words {
            // Removing `london` hid `London`, and an entry in lower case allows capitals anyway.
            let (first, rest) = word.split_at(word.ceil_char_boundary(1));
            let capitalised = [first.to_uppercase() + rest, word.to_uppercase()];
            let is_hidden =
                |it: &String| list.marks.get(it) == Some(&Mark::AlwaysFlag { replacement: None });
            edit.deleted
                .extend(capitalised.into_iter().filter(is_hidden));
            match list.marks.get(&word) {
                Some(Mark::None) => continue,
                Some(_) => _ = edit.deleted.insert(word.clone()),
                None => {}
            }
            edit.written.insert(word, Mark::None);
        }
        edit
    }

    /// How many words it changes. The capitals that an added word brings back are that word.
    fn size(&self) -> usize {
        let added = self.written.iter().filter(|(_, mark)| is_accepted(mark));
        let added: BTreeSet<_> = added.map(|(word, _)| word.to_uppercase()).collect();
        let is_only_deleted = |word: &&String| {
            !self.written.contains_key(*word) && !added.contains(&word.to_uppercase())
        };
        self.written.len() + self.deleted.iter().filter(is_only_deleted).count()
    }
}

impl WordList {
    /// Nothing is read yet.
    pub fn new(file: WordFile) -> Self {
        Self {
            file,
            stamp: None,
            is_name_synced: false,
            bytes: Vec::new(),
            marks: BTreeMap::new(),
            changes: Changes::Other,
        }
    }

    /// Every word with its mark, sorted.
    pub fn entries(&self) -> Vec<Entry> {
        self.marks.iter().map(entry).collect()
    }

    pub fn accepted(&self) -> impl Iterator<Item = &str> {
        let accepted = self.marks.iter().filter(|(_, mark)| is_accepted(mark));
        accepted.map(|(word, _)| word.as_str())
    }

    pub fn accepts(&self, word: &str) -> bool {
        self.marks.get(word).is_some_and(is_accepted)
    }

    pub fn hides(&self, word: &str) -> bool {
        self.marks.get(word).is_some_and(|mark| !is_accepted(mark))
    }

    /// The stamp of the file as it was when last understood.
    pub fn stamp(&self) -> Option<Stamp> {
        self.stamp
    }

    /// What has changed since this was last asked.
    pub fn take_changes(&mut self) -> Changes {
        mem::replace(&mut self.changes, Changes::Added(Vec::new()))
    }

    /// Takes in what others have done to the file. If that fails, the list is as it was.
    pub fn refresh(&mut self, watch: Option<&Watch>) -> Result<(), WordFileError> {
        match Locked::to_read(self.file.path()).map_err(self.file.cannot("read"))? {
            Some(mut locked) => self.catch_up(&mut locked, watch),
            None => {
                self.take_in(Vec::new())?;
                self.stamp = None;
                Ok(())
            }
        }
    }

    /// Makes the edit that `plan` gives for the file's present words, and says how many it changed.
    pub fn edit(
        &mut self,
        watch: Option<&Watch>,
        plan: impl FnOnce(&Self) -> Edit,
    ) -> Result<usize, WordFileError> {
        let file = self.file.clone();
        let unwritable = file.cannot("write");
        let mut locked = Locked::to_write(file.path()).map_err(&unwritable)?;
        self.catch_up(&mut locked, watch)?;
        let edit = plan(self);
        let size = edit.size();
        let added: Vec<_> = edit.written.iter().map(entry).collect();

        if size > 0 && edit.deleted.is_empty() && rows::is_utf8(&self.bytes) {
            let (line_end, rows) = rows::continuation(&self.bytes, &added);
            (locked.append(self.bytes.len(), line_end, &rows)).map_err(&unwritable)?;
            self.bytes.extend(line_end.bytes().chain(rows.bytes()));
            self.extend(added);
        } else if size > 0 {
            let entries = rows::read(&self.bytes).map_err(|cause| file.broken(cause))?;
            let dropped = entries.iter().filter(|it| edit.deleted.contains(&it.word));
            let dropped = dropped.map(|entry| entry.line).collect();
            let bytes = rows::rewritten(&self.bytes, &dropped, &added);
            let entries = rows::read(&bytes).map_err(|cause| file.broken(cause))?;
            locked.replace(self.stamp, &bytes).map_err(&unwritable)?;
            self.is_name_synced = false;
            self.reset(bytes, entries);
        }
        // If another program has appended meanwhile, the next look must not take it for seen.
        self.stamp = (locked.stamp().ok()).filter(|now| now.size() == self.bytes.len() as u64);
        // Words that were there already may come from a process that died before it synced them.
        if !self.is_name_synced || size == 0 {
            locked.sync().map_err(&unwritable)?;
            self.is_name_synced = true;
        }
        Ok(size)
    }

    fn catch_up(
        &mut self,
        locked: &mut Locked,
        watch: Option<&Watch>,
    ) -> Result<(), WordFileError> {
        if self.stamp == Some(locked.stamp().map_err(self.file.cannot("read"))?) {
            return Ok(());
        }
        let path = self.file.path();
        if watch.is_some_and(|watch| !watch.is_closed_within(path, PATIENCE)) {
            return Err(WordFileError::BeingWritten { path: path.into() });
        }
        let stamp = locked.stamp().map_err(self.file.cannot("read"))?;
        let bytes = locked.read().map_err(self.file.cannot("read"))?;
        self.take_in(bytes)?;
        self.is_name_synced &= self.stamp.is_some_and(|old| old.is_same_file(&stamp));
        self.stamp = Some(stamp);
        Ok(())
    }

    fn take_in(&mut self, bytes: Vec<u8>) -> Result<(), WordFileError> {
        let appended = match bytes.strip_prefix(&*self.bytes) {
            Some([]) => return Ok(()),
            Some(tail) if self.bytes.ends_with(b"\n") && rows::is_utf8(&bytes) => {
                rows::read_appended(tail)
            }
            _ => None,
        };
        match appended {
            Some(entries) => {
                self.bytes = bytes;
                self.extend(entries);
            }
            None => {
                let entries = rows::read(&bytes).map_err(|cause| self.file.broken(cause))?;
                self.reset(bytes, entries);
            }
        }
        Ok(())
    }

    fn extend(&mut self, entries: Vec<Entry>) {
        for entry in entries {
            let earlier = self.marks.insert(entry.word.clone(), entry.mark.clone());
            match (&mut self.changes, earlier) {
                (Changes::Added(added), None) => added.push(entry),
                _ => self.changes = Changes::Other,
            }
        }
    }

    fn reset(&mut self, bytes: Vec<u8>, entries: Vec<Entry>) {
        let mut marks = BTreeMap::new();
        marks.extend(entries.into_iter().map(|entry| (entry.word, entry.mark)));
        if marks != self.marks {
            self.changes = Changes::Other;
        }
        (self.bytes, self.marks) = (bytes, marks);
    }
}

fn entry((word, mark): (&String, &Mark)) -> Entry {
    Entry {
        mark: mark.clone(),
        ..Entry::new(word)
    }
}

fn is_accepted(mark: &Mark) -> bool {
    !matches!(mark, Mark::AlwaysFlag { .. })
}
