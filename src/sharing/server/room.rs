//! The room: its document, who is in it, and what each of their messages does.

use std::rc::Rc;

use bytes::Bytes;
use rustc_hash::FxHashMap;
use yrs::updates::encoder::Encode;
use yrs::{Doc, ReadTxn, StateVector, Transact};

use super::outbox::Outbox;
use super::presence_table::PresenceTable;
use crate::sharing::access::{Credentials, Policy};
use crate::sharing::assets::Assets;
use crate::sharing::presence::MAX_PRESENCE_BYTES;
use crate::sharing::wire::{AwarenessEntry, CheckedUpdate, EMPTY_UPDATE, Message, read_state_vector};
use crate::sharing::{Presence, Refusal, Role};

const MAX_PEOPLE: usize = 500;
/// Guests cannot add to the document once they have sent this much between them.
const MAX_GUEST_BYTES: usize = 1 << 30;

pub struct Member {
    pub number: u64,
    pub role: Role,
    credentials: Credentials,
    outbox: Rc<Outbox>,
}

pub struct Room {
    pub name: String,
    pub assets: Assets,
    pub presence: PresenceTable,
    policy: Policy,
    /// Why guests are not let in. At first that is because the host has not sent the board yet.
    closed: Option<Refusal>,
    doc: Doc,
    /// The message that has the whole document, which all who join before the next edit share.
    whole: Option<Bytes>,
    guest_bytes: usize,
    members: FxHashMap<u64, Rc<Member>>,
    next_member: u64,
}

impl Room {
    pub fn new(name: String, policy: Policy, assets: Assets) -> Self {
        Self {
            name,
            assets,
            presence: PresenceTable::default(),
            policy,
            closed: Some(Refusal::HostAway),
            doc: Doc::new(),
            whole: None,
            guest_bytes: 0,
            members: FxHashMap::default(),
            next_member: 0,
        }
    }

    pub fn role_of(&self, room: &str, credentials: &Credentials) -> Result<Role, Refusal> {
        match (self.policy.role_of(&self.name, credentials)?, self.closed) {
            _ if room != self.name => Err(Refusal::WrongLink),
            (role, None) | (role @ Role::Host, _) => Ok(role),
            (_, Some(refusal)) => Err(refusal),
        }
    }

    pub fn admit(&mut self, room: &str, token: &str, outbox: Rc<Outbox>) -> Result<Rc<Member>, Refusal> {
        let credentials = Credentials::presented_as(token);
        let role = self.role_of(room, &credentials)?;
        if role != Role::Host && self.members.len() >= MAX_PEOPLE {
            return Err(Refusal::Full);
        }
        self.next_member += 1;
        let member = Rc::new(Member { number: self.next_member, role, credentials, outbox });
        self.members.insert(member.number, member.clone());
        self.send(&member, Message::Admitted { is_read_only: role == Role::Viewer });
        Ok(member)
    }

    pub fn leave(&mut self, member: &Member) {
        self.members.remove(&member.number);
        self.presence.remove(member.number);
    }

    /// Disconnects all whom the policy turns away or gives another role. The latter connect again at once.
    pub fn set_policy(&mut self, policy: Policy) {
        self.policy = policy;
        for member in self.members.values() {
            match self.policy.role_of(&self.name, &member.credentials) {
                Ok(role) if role == member.role => {}
                outcome => member.outbox.close(outcome.err().unwrap_or(Refusal::RoleChanged)),
            }
        }
    }

    pub fn close(&mut self, refusal: Refusal) {
        self.closed = Some(refusal);
        for member in self.members.values() {
            member.outbox.close(refusal);
        }
    }

    pub fn receive(&mut self, member: &Member, message: Message) -> Result<(), Refusal> {
        match message {
            Message::StateVector(bytes) => {
                let difference = self.difference_from(&read_state_vector(bytes)?);
                self.ask_for_difference(member);
                member.outbox.push(difference);
            }
            Message::Difference(bytes) | Message::Update(bytes) => {
                let update = CheckedUpdate::new(bytes)?;
                let is_accepted = member.role != Role::Viewer && self.apply(member, &update, bytes.len())?;
                self.send(member, Message::Status(is_accepted));
            }
            Message::Awareness(entries) => {
                for entry in entries.into_iter().take(MAX_PEOPLE) {
                    self.set_presence(member, entry)?;
                }
            }
            Message::Token(_) | Message::Close(_) => {}
            Message::Denied(_) | Message::Admitted { .. } | Message::Status(_) => {
                return Err(Refusal::Malformed);
            }
        }
        Ok(())
    }

    /// Returns whether the update was accepted. One that builds on something unknown is asked for again with that,
    /// so that nothing is ever left waiting in the document.
    fn apply(&mut self, member: &Member, update: &CheckedUpdate, size: usize) -> Result<bool, Refusal> {
        if !update.follows_on_from(&self.doc.transact().state_vector()) {
            self.ask_for_difference(member);
            return Ok(false);
        }
        if member.role != Role::Host && self.guest_bytes + size > MAX_GUEST_BYTES {
            return Err(Refusal::TooLarge);
        }
        let mut transaction = self.doc.transact_mut();
        let is_whole = update.apply(&mut transaction).is_ok() && !transaction.has_missing_updates();
        transaction.commit();
        let applied = transaction.encode_update_v1();
        drop(transaction);
        if applied != EMPTY_UPDATE {
            self.whole = None;
            self.guest_bytes += if member.role == Role::Host { 0 } else { applied.len() };
            let message = Message::Update(&applied).write(&self.name);
            for other in self.members.values().filter(|other| other.number != member.number) {
                other.outbox.push(message.clone());
            }
        }
        if !is_whole {
            self.drop_waiting_blocks()?;
            return Err(Refusal::Malformed);
        }
        self.closed.take_if(|refusal| member.role == Role::Host && *refusal == Refusal::HostAway);
        Ok(true)
    }

    /// Blocks that wait for each other would wait for ever, and yrs can be rid of them only by making a new document.
    fn drop_waiting_blocks(&mut self) -> Result<(), Refusal> {
        let whole = self.doc.transact().encode_diff_v1(&StateVector::default());
        let doc = Doc::new();
        CheckedUpdate::new(&whole)?.apply(&mut doc.transact_mut())?;
        self.doc = doc;
        Ok(())
    }

    fn set_presence(&mut self, member: &Member, entry: AwarenessEntry) -> Result<(), Refusal> {
        let person = &member.credentials.person;
        if entry.json.len() > MAX_PRESENCE_BYTES {
            return Err(Refusal::TooLarge);
        }
        if entry.json == "null" || !self.presence.admits(entry.client, member.number, person) {
            return Ok(());
        }
        let presence = Presence::read(entry.json).ok_or(Refusal::Malformed)?.shown_as(member.role, person);
        let json = serde_json::to_string(&presence).map_err(|_| Refusal::Malformed)?;
        self.presence.set(AwarenessEntry { json: &json, ..entry }, member.number, person);
        Ok(())
    }

    fn difference_from(&mut self, state: &StateVector) -> Bytes {
        let write = || Message::Difference(&self.doc.transact().encode_diff_v1(state)).write(&self.name);
        if state.is_empty() { self.whole.get_or_insert_with(write).clone() } else { write() }
    }

    fn ask_for_difference(&self, member: &Member) {
        self.send(member, Message::StateVector(&self.doc.transact().state_vector().encode_v1()));
    }

    fn send(&self, member: &Member, message: Message) {
        member.outbox.push(message.write(&self.name));
    }
}
