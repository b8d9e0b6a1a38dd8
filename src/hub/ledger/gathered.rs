//! Many callers' small queries as one statement. As with commits, it serves all who asked during the last one.
//!
//! Postgres takes several times longer to set up such a statement than to answer one question with it.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Instant,
};

use serde::{Serialize, de::DeserializeOwned};
use sqlx::query_scalar;
use tokio::sync::oneshot;

use super::{
    CONNECT_TIMEOUT, failed,
    pool::{Checkout, Pool},
    unavailable,
    writer::Blame,
};
use crate::{
    wire::Refusal,
    work::{self, Turn},
};

const MAX_TOGETHER: usize = 32;

/// Both take a JSON array of questions, and give a row of JSON text for each, in order.
pub struct Statements {
    /// It must be quick whatever is asked, so it gives NULL for a question that is large, and waits for no row.
    pub together: String,
    pub alone: String,
}

impl Statements {
    /// For a query that does without a condition on size when it runs alone.
    pub fn of(query: &str, is_small: &str) -> Self {
        Self { together: query.replace("{is_small}", is_small), alone: query.replace("{is_small}", "true") }
    }
}

/// The queue for one kind of question.
pub struct Gathered {
    statements: &'static Statements,
    together: Pool,
    alone: Pool,
    /// Bounded by its callers, who each wait for their answer.
    waiting: Mutex<VecDeque<Question>>,
    /// Kept from one statement to the next while anyone waits, as giving it back costs a round trip.
    connection: tokio::sync::Mutex<Option<Checkout>>,
}

struct Question {
    json: String,
    asked_at: Instant,
    /// None if it has to be asked alone.
    reply: oneshot::Sender<Result<Option<String>, Refusal>>,
    _turn: Option<Arc<Turn>>,
}

impl Gathered {
    pub fn new(statements: &'static Statements, together: &Pool, alone: &Pool) -> Self {
        let (waiting, connection) = Default::default();
        Self { statements, together: together.clone(), alone: alone.clone(), waiting, connection }
    }

    pub async fn ask<Answer: DeserializeOwned>(self: &Arc<Self>, question: &impl Serialize) -> Result<Answer, Refusal> {
        let (reply, answer) = oneshot::channel();
        let (_turn, json) = (work::turn().await, encode(question));
        self.enqueue(Question { json, asked_at: Instant::now(), reply, _turn });
        match answer.await.map_err(|_| unavailable())?? {
            Some(answer) => decode(&answer),
            None => ask_alone(&self.alone, &self.statements.alone, question).await,
        }
    }

    fn enqueue(self: &Arc<Self>, question: Question) {
        let mut waiting = self.waiting();
        if waiting.len().is_multiple_of(MAX_TOGETHER) {
            tokio::spawn(self.clone().answer_oldest());
        }
        waiting.push_back(question);
    }

    async fn answer_oldest(self: Arc<Self>) {
        let mut connection = self.connection.lock().await;
        let questions = self.take_oldest();
        let answers = self.run(&mut connection, &questions).await;
        if answers.is_err() || self.waiting().is_empty() {
            *connection = None;
        }
        let mut answers = match answers {
            Ok(answers) => Ok(answers.into_iter()),
            // Nothing applied, and the fault may be one question's.
            Err(error) if Blame::of(&error) != Blame::Link => Ok(Vec::new().into_iter()),
            Err(error) => Err(failed(error)),
        };
        for question in questions {
            let answer = answers.as_mut().map(|answers| answers.next().flatten());
            let _ = question.reply.send(answer.map_err(|refusal| refusal.clone()));
        }
    }

    fn take_oldest(&self) -> Vec<Question> {
        let mut waiting = self.waiting();
        let count = waiting.len().min(MAX_TOGETHER);
        waiting.drain(..count).filter(|question| question.asked_at.elapsed() < CONNECT_TIMEOUT).collect()
    }

    async fn run(&self, kept: &mut Option<Checkout>, questions: &[Question]) -> sqlx::Result<Vec<Option<String>>> {
        let connection = match kept {
            Some(connection) => connection,
            vacant => vacant.insert(self.together.acquire().await?),
        };
        let all = Vec::from_iter(questions.iter().map(|question| question.json.as_str())).join(",");
        query_scalar(self.statements.together.as_str()).bind(format!("[{all}]")).fetch_all(&mut **connection).await
    }

    fn waiting(&self) -> MutexGuard<'_, VecDeque<Question>> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub async fn ask_alone<Answer: DeserializeOwned>(
    pool: &Pool,
    statement: &'static str,
    question: &impl Serialize,
) -> Result<Answer, Refusal> {
    // Read to the end, which is where a commit can fail.
    let rows: Vec<String> = query_scalar(statement).bind(encode(&[question])).fetch_all(pool).await.map_err(failed)?;
    decode(&rows.concat())
}

fn encode(question: &impl Serialize) -> String {
    serde_json::to_string(question).expect("a question is plain data")
}

fn decode<Answer: DeserializeOwned>(json: &str) -> Result<Answer, Refusal> {
    serde_json::from_str(json).map_err(|error| failed(sqlx::Error::decode(error)))
}
