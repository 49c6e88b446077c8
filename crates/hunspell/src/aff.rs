//! Parses an `.aff`. Options that only guide Hunspell's own suggestions or analyses are passed over.

use std::collections::BTreeMap;

use crate::affix::{Affix, Condition, Side};
use crate::flags::{Flag, Flags};
use crate::lines::numbered;
use crate::{Fault, File, HunspellError, Rules};

/// No word is longer, so a stem or an affix that is longer makes none.
pub const MAX_BYTES: usize = 256;

/// The flags that mark a stem or an affix, instead of naming an affix class.
#[derive(Default)]
pub struct Marks {
    pub forbidden: Option<Flag>,
    pub no_suggest: Option<Flag>,
    pub substandard: Option<Flag>,
    pub keep_case: Option<Flag>,
    pub needs_affix: Option<Flag>,
    pub circumfix: Option<Flag>,
    pub only_in_compound: Option<Flag>,
    pub anywhere: Option<Flag>,
    pub begin: Option<Flag>,
    pub middle: Option<Flag>,
    pub end: Option<Flag>,
    pub permit: Option<Flag>,
    pub not_in_compound: Option<Flag>,
    pub force_capital: Option<Flag>,
}

impl Marks {
    fn named(&mut self, name: &str) -> Option<&mut Option<Flag>> {
        Some(match name {
            "FORBIDDENWORD" => &mut self.forbidden,
            "NOSUGGEST" => &mut self.no_suggest,
            "SUBSTANDARD" => &mut self.substandard,
            "KEEPCASE" => &mut self.keep_case,
            "NEEDAFFIX" | "PSEUDOROOT" => &mut self.needs_affix,
            "CIRCUMFIX" => &mut self.circumfix,
            "ONLYINCOMPOUND" => &mut self.only_in_compound,
            "COMPOUNDFLAG" => &mut self.anywhere,
            "COMPOUNDBEGIN" | "COMPOUNDFIRST" => &mut self.begin,
            "COMPOUNDMIDDLE" => &mut self.middle,
            "COMPOUNDEND" | "COMPOUNDLAST" => &mut self.end,
            "COMPOUNDPERMITFLAG" => &mut self.permit,
            "COMPOUNDFORBIDFLAG" => &mut self.not_in_compound,
            "FORCEUCASE" => &mut self.force_capital,
            _ => return None,
        })
    }
}

#[derive(Default)]
pub struct Aff {
    pub language: Option<String>,
    pub marks: Marks,
    pub rules: Rules,
    /// An affix may strip all of a word.
    pub full_strip: bool,
    /// Any part of a compound may have two suffixes, not only the last.
    pub more_suffixes: bool,
    /// The fewest characters in a part of a compound.
    pub shortest_part: usize,
    /// `None` until the line that gives their number.
    aliases: Option<Vec<Flags>>,
    classes: [BTreeMap<Flag, Vec<Affix>>; 2],
}

impl Aff {
    pub fn parse(text: &str) -> Result<Self, HunspellError> {
        let mut aff = Self {
            rules: Rules::parse(text)?,
            shortest_part: 3,
            ..Self::default()
        };
        let notation = aff.rules.notation;
        let mut lines = numbered(text).map(|(number, line)| (number, fields(line)));
        while let Some((number, line)) = lines.next() {
            let here = |fault: Fault| fault.at(File::Aff, number);
            let side = match line[0] {
                "PFX" => Side::Prefix,
                "SFX" => Side::Suffix,
                _ => {
                    aff.set_option(line[0], line[1]).map_err(here)?;
                    continue;
                }
            };
            let flag = notation.one(line[1]).map_err(here)?;
            let header = Fault::Expected("an affix class: its flag, Y or N, and a count");
            let count: usize = line[3].parse().or(Err(here(header)))?;
            for left in (1..=count).rev() {
                let (number, rule) = lines
                    .next()
                    .filter(|(_, rule)| rule[0] == line[0] && notation.one(rule[1]) == Ok(flag))
                    .ok_or(here(Fault::MissingRules(left)))?;
                let affix = aff.affix(&rule, line[2] == "Y");
                let affix = affix.map_err(|fault| fault.at(File::Aff, number))?;
                if affix.add.len() <= MAX_BYTES {
                    let class = aff.classes[side as usize].entry(flag).or_default();
                    class.push(affix);
                }
            }
        }
        Ok(aff)
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<(), Fault> {
        match name {
            "LANG" => self.language = Some(value.into()),
            "FULLSTRIP" => self.full_strip = true,
            "COMPOUNDMORESUFFIXES" => self.more_suffixes = true,
            "COMPOUNDMIN" => self.shortest_part = number(value)?,
            "COMPLEXPREFIXES" => return Err(Fault::Unsupported("COMPLEXPREFIXES")),
            "AF" => match &mut self.aliases {
                Some(aliases) => aliases.push(self.rules.notation.set(value)?),
                None => self.aliases = Some(Vec::new()),
            },
            _ => {
                if let Some(mark) = self.marks.named(name) {
                    *mark = Some(self.rules.notation.one(value)?);
                }
            }
        }
        Ok(())
    }

    fn affix(&self, line: &Fields<'_>, crosses: bool) -> Result<Affix, Fault> {
        let [_, _, strip, add, condition] = *line;
        if add.is_empty() {
            return Err(Fault::Expected("what the affix strips, and what it adds"));
        }
        let (add, flags) = add.split_once('/').unwrap_or((add, ""));
        let text = |field| match field {
            "0" => Box::default(),
            _ => self.rules.without_ignored(field).into(),
        };
        Ok(Affix {
            strip: text(strip),
            add: text(add),
            // A lone dot is no condition at all.
            condition: Condition::parse(if condition == "." { "" } else { condition })?,
            flags: self.flags(flags)?,
            crosses,
        })
    }

    /// The flags after the slash of a stem or an affix.
    pub fn flags(&self, text: &str) -> Result<Flags, Fault> {
        let Some(aliases) = self.aliases.as_ref().filter(|_| !text.is_empty()) else {
            return self.rules.notation.set(text);
        };
        let index = number(text).ok().and_then(|nth| nth.checked_sub(1));
        let alias = index.and_then(|index| aliases.get(index)).cloned();
        alias.ok_or_else(|| Fault::UnknownAlias(text.into()))
    }

    pub fn class(&self, side: Side, flag: Flag) -> &[Affix] {
        self.classes[side as usize].get(&flag).map_or(&[], |c| c)
    }
}

/// A line's first fields; empty where it has fewer.
pub type Fields<'a> = [&'a str; 5];

pub fn fields(line: &str) -> Fields<'_> {
    let mut fields = line.split_ascii_whitespace();
    std::array::from_fn(|_| fields.next().unwrap_or_default())
}

pub fn number(field: &str) -> Result<usize, Fault> {
    field.parse().or(Err(Fault::Expected("a number")))
}
