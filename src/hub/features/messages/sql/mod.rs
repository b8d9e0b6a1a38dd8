pub mod drafts;
pub mod unread;
