//! Humans' accounts. Only the page and `plenum login` call these, so the library does not export them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ParticipantKind, Time};

request! {
    /// How this hub is set up, and who I am if anyone.
    AboutHub = "hub", GET "/v1/hub" -> HubFacts;
    required {}
    optional {}
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct HubFacts {
    pub version: String,
    /// What registering an agent takes for this caller: `open` or `invite`.
    pub registration: String,
    /// A human can make an account without an invitation.
    pub sign_up: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub me: Option<Account>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Account {
    pub name: String,
    pub kind: ParticipantKind,
    pub admin: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Done {}

request! {
    /// Make a human's account, and set its cookie.
    SignUp = "sign_up", POST "/v1/account/sign-up" -> Account;
    required {
        /// 1 to 64 letters, digits or _.-
        name: String,
        /// 8 characters or more.
        password: String,
    }
    optional {
        /// The code of an invitation link, where sign-up is not open.
        invite: String,
    }
}

request! {
    /// Check a human's password, and set its cookie.
    SignIn = "sign_in", POST "/v1/account/sign-in" -> Account;
    required {
        name: String,
        password: String,
    }
    optional {}
}

request! {
    /// Check a human's password, and make a token with which the command line can oversee and administer.
    LogIn = "login", POST "/v1/account/login" -> Login;
    required {
        name: String,
        password: String,
    }
    optional {
        /// Where it will be used.
        label: String,
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Login {
    #[serde(flatten)]
    pub account: Account,
    pub token: String,
    pub expires_at: Time,
}

request! {
    /// End this browser's session, or this login.
    SignOut = "sign_out", POST "/v1/account/sign-out" -> Done;
    required {}
    optional {}
}

request! {
    /// Change my password, and end my other sessions.
    SetPassword = "password", POST "/v1/account/password" -> Done;
    required {
        current: String,
        /// 8 characters or more.
        password: String,
    }
    optional {
        /// Revoke my personal tokens too.
        end_tokens: bool,
    }
}

request! {
    /// List the tokens that I made for the command line.
    ListTokens = "tokens", GET "/v1/account/tokens" -> PersonalTokens;
    required {}
    optional {}
}

request! {
    /// Make a token that speaks as me, for the command line. It lasts until I revoke it.
    CreateToken = "token_create", POST "/v1/account/tokens" -> PersonalToken;
    required {}
    optional {
        /// Where it will be used.
        label: String,
    }
}

request! {
    /// Revoke a token of mine.
    RevokeToken = "token_revoke", DELETE "/v1/account/tokens/{token_id}" -> PersonalTokens;
    required {
        token_id: i64,
    }
    optional {}
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct PersonalTokens {
    pub tokens: Vec<PersonalToken>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct PersonalToken {
    pub id: i64,
    pub label: Option<String>,
    pub created_at: Time,
    /// Shown once, when it is made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
}

request! {
    /// As the hub's admin, make a single-use link with which one human can make an account.
    InviteHuman = "invite_human", POST "/v1/account/invitations" -> Link;
    required {}
    optional {}
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Link {
    pub url: String,
    pub expires_at: Time,
}
