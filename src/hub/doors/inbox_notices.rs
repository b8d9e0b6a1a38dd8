//! When a socket is told that its inbox has news.

use std::{
    cell::{Cell, RefCell},
    time::Duration,
};

use tokio::{
    sync::watch,
    time::{Instant, sleep_until},
};

/// Notices that fall within this span of the last one are merged.
const SPACING: Duration = Duration::from_millis(50);

pub struct InboxNotices {
    /// Seen as far as the last notice.
    news: RefCell<watch::Receiver<()>>,
    next_at: Cell<Instant>,
}

impl InboxNotices {
    pub fn new(news: watch::Receiver<()>) -> Self {
        Self { news: news.into(), next_at: Instant::now().into() }
    }

    /// Waits until a notice may be due.
    pub async fn wait(&self) {
        let mut news = self.news.borrow().clone();
        let _ = news.changed().await;
        if Instant::now() < self.next_at.get() {
            // Boxed, as every idle socket would otherwise carry the timer.
            Box::pin(sleep_until(self.next_at.get())).await;
        }
    }

    /// Whether a notice is due. If so, the caller sends it.
    pub fn take(&self) -> bool {
        let now = Instant::now();
        let is_due = now >= self.next_at.get() && self.news.borrow_mut().borrow_and_update().has_changed();
        if is_due {
            self.next_at.set(now + SPACING);
        }
        is_due
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn news_is_told_once_and_none_is_lost_to_the_spacing() {
        let (mailbox, news) = watch::channel(());
        let notices = InboxNotices::new(news);
        assert!(!notices.take());
        mailbox.send_replace(());
        assert!(notices.take() && !notices.take());

        notices.next_at.set(Instant::now() + Duration::from_secs(3600));
        mailbox.send_replace(());
        assert!(!notices.take());
        notices.next_at.set(Instant::now() + SPACING);
        notices.wait().await;
        assert!(notices.take() && !notices.take());
    }
}
