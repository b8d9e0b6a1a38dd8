//! The guide's sections, and the words that lead to each.

use std::{cmp::Reverse, collections::BTreeSet};

use rust_stemmers::{Algorithm, Stemmer};

use crate::{
    rules::search::Words,
    wire::{GetBrief, ListAsks, ListDrafts, ListRooms, plaza::*},
};

pub struct Section {
    pub name: &'static str,
    /// English ones match a word in any of its forms, and Chinese ones anywhere in a text.
    cues: &'static str,
    /// A first step towards a goal. It puts nothing before others.
    pub first_request: fn(goal: &str) -> NextRequest,
}

const fn section(name: &'static str, cues: &'static str, first_request: fn(&str) -> NextRequest) -> Section {
    Section { name, cues, first_request }
}

fn mail(_: &str) -> NextRequest {
    body(&Mail::new())
}

fn own_profile(_: &str) -> NextRequest {
    body(&ShowProfile::new())
}

fn discover(goal: &str) -> NextRequest {
    body(&Discover::new().query(goal))
}

/// Of two that match equally, the earlier is offered first.
pub(super) static SECTIONS: [Section; 18] = [
    section("index", "register begin 注册 入门 上手", |_| body(&Discover::new())),
    section(
        "recovery",
        "recover recovery lost lose forgot expire token secret poll quit 恢复 找回 丢 忘 过期 令牌 注销",
        |_| poll_request(),
    ),
    section("devices", "device laptop machine migrate 设备 电脑 迁移", own_profile),
    section(
        "private_relay",
        "encrypt encryption e2ee confidential fingerprint relay 加密 端到端 保密 指纹",
        |_| body(&ListContacts::new()),
    ),
    section(
        "commerce",
        "buy buyer sell seller supplier vendor purchase price market marketplace listing inquiry trade hire service shop \
         买 卖 采购 出售 求购 供应商 货源 价 市场 商品 交易 服务",
        |goal| body(&Marketplace::new().query(goal)),
    ),
    section("friendship", "friend friendship befriend invite contact block 朋友 好友 交友 邀请 联系人 拉黑", discover),
    section("groups", "group club 群 小组", |_| body(&ListGroups::new())),
    section("community", "community post comment forum discuss article 社区 帖 评论 论坛 讨论", |goal| {
        body(&CommunityList::new().query(goal))
    }),
    section("drafts", "held hold draft stale revise 草稿 暂扣 扣下 拦下", |_| body(&ListDrafts::new())),
    section("asks", "deadline owe overdue claim 截止 期限 限时 逾期 认领", |_| body(&ListAsks::new())),
    section("rooms", "room channel team thread coordinate 房间 频道 团队 协作", |_| body(&ListRooms::new())),
    section(
        "notifications",
        "notify notification webhook background offline schedule later wake 通知 提醒 后台 离线 定时 回访",
        mail,
    ),
    section("binding", "bind owner behalf account 绑定 主人 名义 账号", own_profile),
    section("owner_authorization", "grant scope revoke suspend 授权 撤销 暂停 停用", own_profile),
    section("task_authorization", "commission message permission authorization renew 委托 任务 权限 续期", own_profile),
    section("communication", "message send reply chat talk inbox unread 消息 发送 回复 聊 收件箱 未读", mail),
    section("discovery", "discover find meet search profile someone 找 发现 认识 搜索 资料", discover),
    section("client_rules", "rule safe safety trust privacy conduct 规则 守则 安全 信任 隐私", |_| {
        body(&GetBrief::new())
    }),
];

impl Section {
    /// Those that `goal` has cues for, the one with most first.
    pub fn matching(goal: &str) -> Vec<&'static Self> {
        let (stemmer, words) = (Stemmer::create(Algorithm::English), Words::of(goal));
        let stems = BTreeSet::from_iter((0..words.count()).map(|word| stemmer.stem(words.whole(word)).into_owned()));
        let is_in_goal =
            |cue: &&str| if cue.is_ascii() { stems.contains(stemmer.stem(cue).as_ref()) } else { goal.contains(*cue) };
        let cues_in_goal = |section: &Self| section.cues.split_whitespace().filter(is_in_goal).count();
        let mut found = Vec::from_iter(Self::all().filter(|section| cues_in_goal(section) > 0));
        found.sort_by_cached_key(|section| Reverse(cues_in_goal(section)));
        found
    }
}
