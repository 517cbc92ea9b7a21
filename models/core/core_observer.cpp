#include "models/core/core_observer.h"

namespace vp {

void CoreObserver::want_commits(bool wanted) {
  if (wanted == wants_commits_) return;
  wants_commits_ = wanted;
  if (list_ == nullptr) return;
  list_->core_.before_change_of_interest();
  list_->wanting_commits_ += wanted ? 1 : -1;
}

void CoreObserver::want_stack_pointer_outside(const ValueRange& range) {
  if (range == list_->quiet_stack_) return;
  list_->core_.before_change_of_interest();
  list_->quiet_stack_ = range;
}

const CoreHistory& CoreObserver::history() const { return list_->core_.history(); }

void CoreObservers::add(CoreObserver& observer) {
  core_.before_change_of_interest();
  all_.push_back(&observer);
  observer.list_ = this;
  wanting_commits_ += observer.wants_commits_ ? 1 : 0;
  wants_all_stores_ |= observer.wants_all_stores_;
  if (wants_all_stores_) suspects_.fill(true);
  for (const Address address : observer.watched_) {
    watched_.push_back(address);
    suspects_[bucket_of(address)] = true;
  }
}

}  // namespace vp
