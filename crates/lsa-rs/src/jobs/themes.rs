//! Topics and clusters, alone or by group.

use lsa_analysis::{Clusters, Scored, Sign, Themes, TopicOptions};
use lsa_core::{Progress, RowId, TermId, ThemeId};
use lsa_model::{Geometry, counted};

use crate::error::Result;
use crate::model::Model;
use crate::request::{ClusterRequest, GroupRequest, KeywordsRequest, TopicsRequest, refuse};
use crate::rows::{
    Cluster, Clustering, Example, GroupShare, GroupWords, Member, Pole, Source, Topic,
};

impl Model {
    /// Each dimension, with its leading words and typical documents.
    pub fn topics(&self, request: &TopicsRequest) -> Result<Vec<Topic>> {
        request.validate()?;
        let &TopicsRequest { top, documents, relevance, first } = request;
        let has_mixes = self.parts()?.info().fitted.geometry() == Some(Geometry::Mixes);
        refuse(
            &[("--relevance", relevance.is_some() && !has_mixes)],
            "to a model that is not PLSI",
        )?;
        let options = TopicOptions { terms: top, documents, relevance };
        let topics = self.ask(lsa_analysis::topics(self.parts()?, &options))?;
        let examples = |rows: &[Scored<RowId>]| self.examples(rows.iter().map(|row| row.id));
        let row = |topic: lsa_analysis::Topic| {
            let mut documents = examples(&topic.positive.documents)?;
            documents
                .iter_mut()
                .zip(&topic.quotes)
                .for_each(|(example, quote)| example.excerpt = Some(quote.clone()));
            let terms = || topic.positive.terms.iter().chain(&topic.negative.terms);
            Ok(Topic {
                topic: topic.id,
                terms: self.words(terms().map(|term| term.id))?,
                weights: terms().map(|term| term.score).collect(),
                share: topic.share,
                documents,
                opposite_documents: examples(&topic.negative.documents)?,
                npmi: topic.coherence.map(|coherence| coherence.npmi),
                umass: topic.coherence.map(|coherence| coherence.umass),
                name: topic.name,
                size: topic.size,
                stability: topic.stability,
                quotes: topic.quotes,
            })
        };
        let shown = topics.into_iter().take(first.unwrap_or(usize::MAX));
        self.ask(shown.map(row).collect::<Result<_>>())
    }

    /// How common each topic is in each group of documents.
    pub fn topics_by(&self, groups: &GroupRequest) -> Result<Vec<GroupShare>> {
        let themes = self.ask(lsa_analysis::topic_themes(self.parts()?))?;
        self.by_group(&themes, Source::Topic, groups)
    }

    /// Groups the documents, and names each group by its words.
    pub fn cluster(&self, request: &ClusterRequest) -> Result<Clustering> {
        let found = self.find_clusters(request)?;
        let documents = self.parts()?.documents();
        let cluster = |(at, cluster): (usize, &lsa_analysis::Cluster)| {
            Ok(Cluster {
                cluster: ThemeId(at),
                size: cluster.size,
                stability: cluster.stability.map(|stability| stability as f32),
                terms: self.words(cluster.terms.iter().copied())?,
                documents: self.examples(cluster.documents.iter().copied())?,
                passages: documents.has_passages().then_some(cluster.rows),
            })
        };
        let member = |(row, &cluster): (usize, &Option<ThemeId>)| {
            let name = cluster.map(|cluster| found.clusters[cluster].name.clone());
            Ok(Member { id: documents.name(row)?.into(), cluster, name })
        };
        let clusters = found.clusters.iter().enumerate().map(cluster).collect::<Result<_>>();
        let members = found.assignments.iter().enumerate().map(member).collect::<Result<_>>();
        Ok(Clustering { clusters: self.ask(clusters)?, members: self.ask(members)? })
    }

    /// How common each cluster is in each group of documents.
    pub fn cluster_by(
        &self,
        request: &ClusterRequest,
        groups: &GroupRequest,
    ) -> Result<Vec<GroupShare>> {
        let found = self.find_clusters(request)?;
        let themes = lsa_analysis::cluster_themes(&found);
        self.by_group(&themes, Source::Cluster, groups)
    }

    /// The words that set each group of documents apart, up to `top` for each.
    pub fn keywords_by(
        &self,
        groups: &GroupRequest,
        request: &KeywordsRequest,
    ) -> Result<Vec<GroupWords>> {
        request.validate()?;
        refuse(&[("--related", request.related)], "with --by")?;
        let found =
            self.ask(lsa_analysis::group_words(self.parts()?, &groups.options(), request.top))?;
        let row = |lsa_analysis::GroupWords { group, words }| {
            let (terms, scores) = words.into_iter().map(|word| (word.word, word.score)).unzip();
            GroupWords { group, terms, scores }
        };
        Ok(found.into_iter().map(row).collect())
    }

    fn find_clusters(&self, request: &ClusterRequest) -> Result<Clusters> {
        let options = request.options(self.context.seed())?;
        self.context.update("clustering", 0, None)?;
        let found = self.ask(lsa_analysis::cluster(self.parts()?, &options))?;
        if request.clusters.is_none() {
            let clusters = counted(found.clusters.len(), "cluster");
            self.context.note(format!("Chose {clusters}; --clusters sets the number."));
        }
        Ok(found)
    }

    fn by_group(
        &self,
        themes: &Themes,
        source: fn(ThemeId) -> Source,
        groups: &GroupRequest,
    ) -> Result<Vec<GroupShare>> {
        let shares = self.ask(lsa_analysis::themes_by(self.parts()?, themes, &groups.options()))?;
        let row = |share: lsa_analysis::GroupShare| {
            let (theme, sign) = themes.source(share.theme);
            let lift = share.lift();
            GroupShare {
                source: source(theme),
                name: themes.names[share.theme].clone(),
                count: share.count,
                total: share.total,
                share: share.share,
                low: share.interval[0],
                high: share.interval[1],
                lift: lift.map(|[lift, _, _]| lift),
                lift_low: lift.map(|[_, low, _]| low),
                lift_high: lift.map(|[_, _, high]| high),
                pole: sign.map(|sign| match sign {
                    Sign::Positive => Pole::Positive,
                    Sign::Negative => Pole::Negative,
                }),
                group: share.group,
            }
        };
        Ok(shares.into_iter().map(row).collect())
    }

    fn words(&self, terms: impl Iterator<Item = TermId>) -> Result<Vec<String>> {
        terms.map(|term| Ok(self.parts()?.term(term)?.into())).collect()
    }

    fn examples(&self, rows: impl Iterator<Item = RowId>) -> Result<Vec<Example>> {
        let documents = self.parts()?.documents();
        let example = |row| {
            let excerpt = documents.excerpt(row)?.map(String::from);
            Ok(Example { id: documents.id(row)?.into(), excerpt })
        };
        rows.map(example).collect()
    }
}
