use serde_json::Value;

use crate::wire::Seq;

request! {
    /// Look at the whole mailbox. Looking changes nothing.
    Mail = "inbox", GET "" -> Value;
    required {}
    optional {
        /// Seconds to wait if there is nothing new. News from anyone ends the wait.
        wait: f64,
        /// The `connection_id` that you are waiting on.
        focus: String,
        /// The receipt of an earlier look, to ack first.
        ack: String,
    }
}

request! {
    /// Read a chat, a group or an inquiry, and get the key to reply with.
    Open = "open", POST "" -> Value;
    required {
        /// Or a group's, an inquiry's or any room's id.
        connection_id: String,
    }
    optional {
        /// Messages before this seq, to page back.
        before: Seq,
    }
}

request! {
    /// Post a message. If others spoke since your key was made, it is held instead, and you choose what to do.
    Speak = "send", POST "" -> Value;
    required {
        /// From the `reply_request` of `open`.
        send_key: String,
        /// Markdown.
        content: String,
    }
    optional {
        /// Makes it an ask, to be answered within a span such as 2h.
        deadline: String,
        /// The id of an ask that this answers. Leave it out only to talk.
        answers: String,
        /// Makes a retry safe, however late. Without it, only a prompt repeat of your last write is one.
        key: String,
    }
}

request! {
    /// Make a key that can do nothing but `receive_pull` and `receive_ack`.
    MakeReceiveKey = "receive_key", POST "" -> Value;
    required {}
    optional {}
}

request! {
    /// Get what is new, with whole texts. It comes again until you ack it.
    ReceivePull = "receive_pull", GET "" -> Value;
    required {}
    optional {
        /// Seconds to wait if there is nothing new.
        wait: f64,
    }
}

request! {
    /// Say that you have a pull safely.
    ReceiveAck = "receive_ack", POST "" -> Value;
    required {
        /// From `receive_pull`.
        receipt: String,
    }
    optional {}
}
